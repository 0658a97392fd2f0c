package dev.retcon.output;

import static dev.retcon.output.avro.AvroEncoding.addBoolean;
import static dev.retcon.output.avro.AvroEncoding.addBytes;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.input.codec.AvroBytes;
import dev.retcon.input.codec.AvroReader;
import dev.retcon.input.registry.SchemaId;
import dev.retcon.input.registry.SchemaRegistry;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.output.avro.AvroColumn;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads rows as Avro records in Confluent's framing: a prefix with the schema's id, and then the datum. Each
 * topic has subjects of its own in the registry, and so may have other ids, which is why outputs cannot share this
 * codec. The registry is not asked until an id or a schema is needed.
 */
final class AvroRowCodec implements RowCodec {
    // Placeholder ids, which no registry gives and which never reach a topic. A repair compares keys and rows without
    // registering anything, so the UNWRITTEN ids stand in where there is no real id. LOGGED_ROW marks the row of a
    // retract record before the log's own columns are added.
    private static final SchemaId.Numbered UNWRITTEN_KEY = new SchemaId.Numbered(-1);
    private static final SchemaId.Numbered UNWRITTEN_ROW = new SchemaId.Numbered(-2);

    private static final SchemaId.Numbered LOGGED_ROW = new SchemaId.Numbered(-3);

    private static final int NULL = 0;

    private final Table table;
    private final Subjects subjects;
    private final boolean retracts;
    private final RowEncoder json;
    private final VersionIds versionIds;
    private final ByteBuilder buffer = new ByteBuilder(512);

    private final List<AvroColumn> keyColumns;
    private final List<AvroColumn> identity;

    /** The table's columns, then Retcon's own, then {@code _too_large} and what only an ERASE has. */
    private final List<AvroColumn> columns;

    private final Map<String, AvroColumn> byName = new HashMap<>();
    private final List<OwnColumn> own;
    private final ColumnPlaces places;

    private final Map<SchemaId.Numbered, AvroReader> readers = new HashMap<>();

    private final Framing keys;
    private final Framing values;
    private @Nullable Key lastKey;
    private byte[] lastKeyBytes = new byte[0];

    AvroRowCodec(Table table, Output output) {
        this.table = table;
        subjects = new Subjects(table, output);
        keys = new Framing(UNWRITTEN_KEY, subjects.key());
        values = new Framing(UNWRITTEN_ROW, subjects.value());
        retracts = output.style() == Output.Style.RETRACT;
        json = new RowEncoder(table, Dialect.PLAIN);
        versionIds = new VersionIds(new TimeText(table.timeType()));
        keyColumns = subjects.required(table.key());
        identity = subjects.required(table.identity(output.rows()));
        List<AvroColumn> all = subjects.valueColumns(output.style());
        all.forEach(column -> byName.put(column.name(), column));
        columns = all.subList(0, all.size() - (retracts ? OwnColumn.LOG.size() : 0));
        own = Arrays.stream(OwnColumn.values())
                .filter(column ->
                        output.rows() == Output.Rows.HISTORY && table.names().containsKey(column))
                .toList();
        places = new ColumnPlaces(
                columns.subList(keyColumns.size(), table.columns().size()).stream()
                        .map(AvroColumn::name)
                        .toList());
    }

    @Override
    public byte[] entity(Key key) {
        return json.key(key).entity();
    }

    @Override
    public byte[] key(Key key, @Nullable Long from) {
        open(retracts && from != null ? UNWRITTEN_KEY.prefix() : keys.prefix(), key);
        return (from == null ? buffer : buffer.addZigzag(from)).toBytes();
    }

    @Override
    public Encoded row(Key key, Row row, @Nullable Version version) {
        int keyEnd = open(rowPrefix(), key).length();
        addAfterKey(key, row, version, false);
        boolean tooLarge = buffer.length() > table.maxRowBytes() || row.isOverfull();
        if (tooLarge) {
            buffer.cutTo(keyEnd);
            addAfterKey(key, Row.EMPTY, version, true);
        }
        return new Encoded(buffer.toBytes(), tooLarge);
    }

    @Override
    public byte[] row(Cells cells) {
        buffer.cutTo(0).add(rowPrefix());
        columns.forEach(column -> column.add(buffer, cells.isNull(column.name()) ? null : cells.get(column.name())));
        return buffer.toBytes();
    }

    /**
     * A repair may pass a row of an upsert output. That schema can lack a column of the log's, so such a row is encoded
     * anew.
     */
    @Override
    public byte[] logged(byte[] row, Action action, boolean update, long revision) {
        byte[] bare = LOGGED_ROW.equals(SchemaId.ofPrefix(row)) ? row : row(Objects.requireNonNull(read(row)));
        buffer.cutTo(0).add(values.prefix()).add(bare, SchemaId.PREFIX_BYTES, bare.length);
        addBytes(buffer, action.name().getBytes(UTF_8));
        addBoolean(buffer, update);
        return buffer.addZigzag(revision).addZigzag(Revisions.clock()).toBytes();
    }

    @Override
    public byte[] sendable(byte[] keyOrValue) {
        SchemaId id = SchemaId.ofPrefix(keyOrValue);
        if (!UNWRITTEN_KEY.equals(id) && !UNWRITTEN_ROW.equals(id)) {
            return keyOrValue;
        }
        byte[] prefix = (UNWRITTEN_KEY.equals(id) ? keys : values).registeredPrefix();
        return buffer.cutTo(0)
                .add(prefix)
                .add(keyOrValue, prefix.length, keyOrValue.length)
                .toBytes();
    }

    @Override
    public @Nullable Cells read(byte[] keyOrValue) {
        SchemaId.Numbered id = SchemaId.ofPrefix(keyOrValue);
        try {
            AvroReader reader = id == null ? null : readers.computeIfAbsent(id, this::readerOf);
            // What fits in max_row_bytes can be several times as long in JSON.
            long room = Math.max(Limits.RECORD_BYTES, 8L * table.maxRowBytes());
            return reader != null
                            && reader.readAll(new AvroBytes(keyOrValue, SchemaId.PREFIX_BYTES), room)
                                    instanceof Fields record
                    ? cells(record)
                    : null;
        } catch (BadRecord damaged) {
            return null;
        }
    }

    /** The prefixes of the key and the value, and the bytes of a row whose columns are all null. */
    @Override
    public int overhead() {
        return 2 * SchemaId.PREFIX_BYTES + columns.size();
    }

    private ByteBuilder open(byte[] prefix, Key key) {
        if (!key.equals(lastKey)) {
            buffer.cutTo(0);
            List<Literal> parts = key.values();
            for (int i = 0; i < parts.size(); i++) {
                keyColumns.get(i).add(buffer, parts.get(i));
            }
            lastKeyBytes = buffer.toBytes();
            lastKey = key;
        }
        return buffer.cutTo(0).add(prefix).add(lastKeyBytes);
    }

    private void addAfterKey(Key key, Row row, @Nullable Version version, boolean tooLarge) {
        int next = keyColumns.size();
        for (Value value : places.of(row)) {
            columns.get(next++).add(buffer, value);
        }
        for (OwnColumn column : own) {
            addOwn(column, columns.get(next++), key, Objects.requireNonNull(version), tooLarge);
        }
        columns.get(next++).add(buffer, tooLarge ? Leaf.TRUE.literal() : null);
        if (next < columns.size()) {
            buffer.addZigzag(NULL);
        }
    }

    /** Times need no conversion: a version holds them as Avro does, in microseconds, days or a plain number. */
    private void addOwn(OwnColumn own, AvroColumn column, Key key, Version version, boolean tooLarge) {
        Origin origin = version.origin();
        switch (own) {
            case VALID_FROM -> addNumber(column, version.from());
            case VALID_TO -> addNumber(column, version.to() != null ? version.to() : table.openEnd());
            case IS_CURRENT -> addBoolean(column.present(buffer), version.current());
            case VERSION_ID -> addBytes(column.present(buffer), versionIds.of(json.key(key), version.from()));
            case SOURCE -> column.add(buffer, origin == null ? null : RowEncoder.source(origin));
            case LOADED_AT -> addNumber(column, origin == null ? null : origin.loadedAt() * 1000);
            case CHANGED, END_REASON, MERGED_INTO -> column.add(buffer, RowEncoder.optional(own, version, !tooLarge));
        }
    }

    private void addNumber(AvroColumn column, @Nullable Long number) {
        if (number == null) {
            buffer.addZigzag(NULL);
        } else {
            column.present(buffer).addZigzag(number);
        }
    }

    /** Leaves out the null columns that the same record in JSON would not have, so that both encodings read alike. */
    private Cells cells(Fields record) {
        String action = record.text(OwnColumn.ACTION);
        boolean notice =
                Action.ERASE.name().equals(action) || Action.PRUNE.name().equals(action);
        boolean tooLarge = Leaf.TRUE.equals(record.get(OwnColumn.TOO_LARGE));
        Map<String, Literal> cells = new LinkedHashMap<>();
        for (String name : record.namesAsSent()) {
            Node value = Objects.requireNonNull(record.get(name));
            boolean usual = table.columns().containsKey(name)
                    ? !tooLarge
                    : !own.isEmpty() && table.names().containsValue(name);
            AvroColumn column = byName.get(name);
            if (!(value instanceof Node.Null) || (usual && !notice)) {
                cells.put(name, column == null ? CanonicalJson.of(value) : plain(column, value));
            }
        }
        return new Cells(cells);
    }

    /** Turns a value into its plain JSON. Avro writes the same types as text that Kafka Connect does. */
    private static Literal plain(AvroColumn column, Node value) {
        return Dialect.CONNECT.plain(column.type(), column.plain(value));
    }

    /**
     * Refuses an id that names no schema of this table. With a wrong registry every record has such an id, so skipping
     * them would make the whole table look empty.
     */
    private AvroReader readerOf(SchemaId.Numbered id) {
        List<AvroColumn> unwritten = Map.of(
                        UNWRITTEN_KEY,
                        identity,
                        UNWRITTEN_ROW,
                        subjects.valueColumns(Output.Style.UPSERT),
                        LOGGED_ROW,
                        columns)
                .get(id);
        if (unwritten != null) {
            return new AvroReader(List.of(subjects.schema(unwritten, "Row")));
        }
        return Optional.ofNullable(subjects.fetch(id))
                .filter(schema -> schema.type().equals(SchemaRegistry.AVRO))
                .map(schema -> new AvroReader(schema.texts()))
                .filter(reader -> reader.name().startsWith(subjects.namespace() + "."))
                .orElseThrow(() -> subjects.unknown(id));
    }

    private byte[] rowPrefix() {
        return retracts ? LOGGED_ROW.prefix() : values.prefix();
    }

    /** The id of the key's or the value's schema, or a placeholder while that schema is not registered. */
    private static final class Framing {
        private final SchemaId.Numbered standIn;
        private final Subjects.Subject subject;
        private byte @Nullable [] prefix;

        Framing(SchemaId.Numbered standIn, Subjects.Subject subject) {
            this.standIn = standIn;
            this.subject = subject;
        }

        byte[] prefix() {
            if (prefix == null) {
                prefix = Objects.requireNonNullElse(subject.find(), standIn).prefix();
            }
            return prefix;
        }

        byte[] registeredPrefix() {
            if (standIn.equals(SchemaId.ofPrefix(prefix()))) {
                prefix = subject.register().prefix();
            }
            return prefix();
        }
    }
}
