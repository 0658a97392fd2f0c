package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.text.JsonText;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows as JSON objects, plain or in Kafka Connect's wrapper. */
final class JsonRowCodec implements RowCodec {
    private static final byte[] ACTION = JsonBuffer.nextName(OwnColumn.ACTION);
    private static final byte[] IS_UPDATE = JsonBuffer.nextName(OwnColumn.IS_UPDATE);
    private static final byte[] REVISION = JsonBuffer.nextName(OwnColumn.REVISION);
    private static final byte[] RECORDED_AT = JsonBuffer.nextName(OwnColumn.RECORDED_AT);

    private final Dialect dialect;
    private final RowEncoder rows;
    private final Map<String, ColumnType> types;
    private final JsonBuffer buffer = new JsonBuffer();

    // The bytes that Kafka Connect's wrapper puts ahead of each kind of key and value, and after the last column.
    private final byte[] keyHead;
    private final byte[] rowKeyHead;
    private final byte[] rowHead;
    private final byte[] logHead;
    private final byte[] tail;

    JsonRowCodec(Table table, Output output, Dialect dialect, RowEncoder rows) {
        this.dialect = dialect;
        this.rows = rows;
        types = OutputColumns.of(table, output.rows(), Output.Style.RETRACT);
        List<String> identity = table.identity(output.rows());
        keyHead = head(table.name() + ".Key", table.key(), table.key());
        rowKeyHead = head(table.name() + ".Key", identity, identity);
        rowHead = head(
                table.name() + ".Value",
                OutputColumns.of(table, output.rows(), Output.Style.UPSERT).keySet(),
                identity);
        logHead = head(table.name() + ".Value", types.keySet(), table.key());
        tail = (dialect == Dialect.CONNECT ? "}}" : "}").getBytes(UTF_8);
    }

    @Override
    public byte[] entity(Key key) {
        return rows.key(key).entity();
    }

    @Override
    public byte[] key(Key key, @Nullable Long from) {
        if (from != null) {
            return rows.versionKey(buffer, key, from).between(rowKeyHead, tail);
        }
        return dialect == Dialect.PLAIN
                ? entity(key)
                : rows.key(key).open(buffer).between(keyHead, tail);
    }

    @Override
    public Encoded row(Key key, Row row, @Nullable Version version) {
        boolean fits = rows.row(buffer, key, row, version);
        return new Encoded(buffer.between(rowHead, tail), !fits);
    }

    @Override
    public byte[] row(Cells columns) {
        buffer.cutTo(0);
        columns.values()
                .forEach((name, value) -> dialect.addValue(
                        buffer.add(buffer.length() == 0 ? '{' : ',')
                                .add(JsonText.quote(name))
                                .add(':'),
                        typeOf(name),
                        value));
        return buffer.between(rowHead, tail);
    }

    @Override
    public byte[] logged(byte[] row, Action action, boolean update, long revision) {
        buffer.cutTo(0)
                .add(ACTION)
                .add('"')
                .add(action.name())
                .add('"')
                .add(IS_UPDATE)
                .add(Boolean.toString(update));
        buffer.add(REVISION).addNumber(revision);
        buffer.add(RECORDED_AT).addTimestamp(Revisions.clock()).add(tail);
        int columns = row.length - rowHead.length - tail.length;
        return ByteBuffer.allocate(logHead.length + columns + buffer.length())
                .put(logHead)
                .put(row, rowHead.length, columns)
                .put(buffer.array(), 0, buffer.length())
                .array();
    }

    @Override
    public @Nullable Cells read(byte[] keyOrValue) {
        Map<String, Literal> columns = JsonObjects.members(keyOrValue);
        if (columns != null && dialect == Dialect.CONNECT && columns.keySet().equals(Set.of("schema", "payload"))) {
            columns = JsonObjects.members(
                    columns.getOrDefault("payload", Cells.NULL).json());
        }
        if (columns == null) {
            return null;
        }
        columns.replaceAll((name, value) -> dialect.plain(typeOf(name), value));
        return new Cells(columns);
    }

    @Override
    public int overhead() {
        return rowKeyHead.length + logHead.length + 2 * tail.length;
    }

    private ColumnType typeOf(String column) {
        return types.getOrDefault(column, ColumnType.STRING);
    }

    private byte[] head(String name, Collection<String> columns, List<String> identity) {
        if (dialect == Dialect.PLAIN) {
            return new byte[0];
        }
        String fields = columns.stream()
                .map(column -> ConnectSchema.field(
                        column, typeOf(column), !identity.contains(column) && !OwnColumn.LOG.contains(column)))
                .collect(Collectors.joining(","));
        return ("{\"schema\":{\"type\":\"struct\",\"name\":" + JsonText.quote(name) + ",\"optional\":false,\"fields\":["
                        + fields + "]},\"payload\":")
                .getBytes(UTF_8);
    }
}
