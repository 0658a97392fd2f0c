package dev.retcon.query;

import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.model.Key;
import dev.retcon.model.Literal;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one output, of either style, for all keys or for one. Only what is wanted is kept, and that as bytes. */
final class OutputReader {
    private final Table table;
    private final Output output;
    private final RowCodec codec;
    private final List<String> identity;
    private final @Nullable List<Literal> wantedKey;
    private final byte @Nullable [] wantedEntity;
    private long foreign;

    private record Logged(Literal revision, List<Literal> key, byte[] value) {}

    OutputReader(Table table, Output output, @Nullable Key key) {
        this.table = table;
        this.output = output;
        codec = RowCodec.of(table, output);
        identity = table.identity(output.rows());
        wantedKey = key == null ? null : key.values();
        wantedEntity = key == null ? null : codec.entity(key);
    }

    /** The rows that the output holds in the end, by key and start. */
    List<Cells> rows(RecordSource source) {
        Map<List<Literal>, byte[]> rows = new HashMap<>();
        source.read(output, wantedEntity, (key, value) -> {
            boolean upserts = output.style() == Output.Style.UPSERT;
            Cells record = upserts ? parse(key, identity) : parseLogged(value);
            if (record != null && (upserts || !record.is(Action.ERASE))) {
                rows.compute(record.get(identity), (id, old) -> upserts || record.is(Action.INSERT) ? value : null);
            }
        });
        List<byte[]> sorted = rows.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Cells::compareAll))
                .map(Map.Entry::getValue)
                .filter(value -> parse(value, identity) != null)
                .toList();
        return new MappedList<>(sorted, value -> reparse(value).withoutLog());
    }

    /** The records of a retract output in the order of their revisions, with the two halves of an update together. */
    List<Cells> log(RecordSource source) {
        List<Logged> log = new ArrayList<>();
        Map<List<Literal>, Literal> updating = new HashMap<>();
        source.read(output, wantedEntity, (kafkaKey, value) -> {
            Cells record = parseLogged(value);
            if (record == null || value == null) {
                return;
            }
            List<Literal> key = record.get(table.key());
            Literal revision = Objects.requireNonNullElse(updating.remove(key), record.get(OwnColumn.REVISION));
            if (record.is(Action.DELETE) && record.isTrue(OwnColumn.IS_UPDATE)) {
                updating.put(key, revision);
            }
            log.add(new Logged(revision, key, value));
        });
        log.sort(Comparator.comparing(Logged::revision, Cells::compare).thenComparing(Logged::key, Cells::compareAll));
        return new MappedList<>(log, logged -> reparse(logged.value()));
    }

    /** How many records were passed over, since Retcon cannot have written them for this table. */
    long foreign() {
        return foreign;
    }

    private @Nullable Cells parseLogged(byte @Nullable [] value) {
        return parse(
                value,
                Stream.concat(table.key().stream(), OwnColumn.LOG.stream()).toList());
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

    private Cells reparse(byte[] value) {
        return Objects.requireNonNull(codec.read(value));
    }
}
