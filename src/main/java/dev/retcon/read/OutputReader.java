package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one output, of either style, for all keys or for one. Only what is wanted is kept, as bytes that may lie on disk. */
final class OutputReader {
    private static final byte[] TAKEN_BACK = new byte[0];
    private final Table table;
    private final Output output;
    private final RowCodec codec;
    private final List<String> identity;
    private final List<String> ofLog;
    private final @Nullable List<Literal> wantedKey;
    private final byte @Nullable [] wantedEntity;
    private boolean sawErase;
    private long foreign;

    OutputReader(Table table, Output output, @Nullable Key key) {
        this.table = table;
        this.output = output;
        codec = RowCodec.of(table, output);
        identity = table.identity(output.rows());
        ofLog = Stream.concat(table.key().stream(), OwnColumn.LOG.stream()).toList();
        wantedKey = key == null ? null : key.values();
        wantedEntity = key == null ? null : codec.entity(key);
    }

    /** Takes a record that belongs to the table and is wanted. */
    interface Visitor {
        /** @param bytes those that the cells were read from, which for a tombstone is its key */
        void record(Cells cells, byte[] bytes, boolean isTombstone, @Nullable String cause);
    }

    void forEach(RecordSource source, Visitor visitor) {
        source.read(output, wantedEntity, (key, value, cause) -> {
            boolean isTombstone = value == null && output.style() == Output.Style.UPSERT;
            byte[] bytes = isTombstone ? key : value;
            Cells cells = output.style() == Output.Style.UPSERT ? parse(bytes, identity) : parse(bytes, ofLog);
            if (cells != null && bytes != null) {
                visitor.record(cells, bytes, isTombstone, cause);
            }
        });
    }

    /** The rows that the output holds in the end, by key and start. */
    List<Cells> rows(RecordSource source) {
        RowSorter records = new RowSorter();
        source.read(output, wantedEntity, (key, value, cause) -> {
            boolean upserts = output.style() == Output.Style.UPSERT;
            Cells record = upserts ? parse(key, identity) : parse(value, ofLog);
            if (record != null && (upserts || !record.isNotice())) {
                boolean holds = upserts || record.is(Action.INSERT);
                records.add(record.get(identity), holds && value != null ? value : TAKEN_BACK);
            }
        });
        SpooledRows rows = new SpooledRows(value -> withoutLog(reparse(value)));
        records.drainLatest(value -> {
            Cells row = value.length == 0 ? null : parse(value, identity);
            if (row != null) {
                rows.append(withoutLog(row), value);
            }
        });
        return rows;
    }

    /**
     * The records of a retract output in the order of their revisions, with the two halves of an update together.
     *
     * @param withCauses whether each gets its cause as a further column
     */
    List<Cells> log(RecordSource source, boolean withCauses) {
        RowSorter records = new RowSorter();
        Map<List<Literal>, Literal> updating = new HashMap<>();
        forEach(source, (record, value, isTombstone, cause) -> {
            List<Literal> key = record.get(table.key());
            sawErase |= record.is(Action.ERASE);
            Literal revision = Objects.requireNonNullElse(updating.remove(key), record.get(OwnColumn.REVISION));
            if (record.is(Action.DELETE) && record.isTrue(OwnColumn.IS_UPDATE)) {
                updating.put(key, revision);
            }
            if (withCauses && cause != null) {
                record.values().put(Cause.HEADER, Literal.ofText(cause));
            }
            records.add(
                    Stream.concat(Stream.of(revision), key.stream()).toList(),
                    withCauses ? record.toString().getBytes(UTF_8) : value);
        });
        if (withCauses) {
            return records.drainRows();
        }
        Spool log = new Spool(Spool.MEMORY_BYTES);
        records.drain(record -> log.add(List.of(record.value())));
        return new MappedList<>(log, record -> reparse(record.get(0)));
    }

    /** Whether the log has an ERASE record. */
    boolean sawErase() {
        return sawErase;
    }

    /** Tells of the records that were passed over, since Retcon cannot have written them for this table. */
    List<String> notes() {
        return foreign == 0
                ? List.of()
                : List.of("Records of " + output.topic() + " that are no rows of " + table.name()
                        + ", and are left out: " + foreign + ".");
    }

    /** In place, which is cheaper than the copy that {@link Cells#withoutLog} makes. */
    private static Cells withoutLog(Cells parsed) {
        OwnColumn.LOG.forEach(parsed.values()::remove);
        return parsed;
    }

    /** Null for what is foreign or not wanted. */
    private @Nullable Cells parse(byte @Nullable [] bytes, List<String> needed) {
        Cells cells = bytes == null ? null : codec.read(bytes);
        if (cells == null || !cells.has(needed)) {
            foreign++;
            return null;
        }
        return wantedKey == null || wantedKey.equals(cells.get(table.key())) ? cells : null;
    }

    Cells reparse(byte[] value) {
        return Objects.requireNonNull(codec.read(value));
    }
}
