package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.ends.KeyScope;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** When the records of an extract count, by the header that says when it was taken. */
final class ExtractTimes {
    private static final int LONGEST_LOAD = 200;

    private final Positions positions;
    private final List<Integer> scopeColumns;

    /** The files that are being read. */
    private final Map<Sending, Scopes> files = new HashMap<>();

    private record Sending(
            int partition,
            Moment taken,
            @Nullable String load,
            @Nullable String name) {
        /** Tells the files of one extract apart, and is short, since it is stored with each scope. */
        String tag() {
            return Integer.toHexString(Objects.hash(load, name));
        }
    }

    /** @param unsent the last row so far of each scope, unless it has been handed on */
    private record Scopes(Set<KeyScope> seen, Map<KeyScope, CloseRecord> unsent) {}

    ExtractTimes(Table table, Input input, Positions positions) {
        scopeColumns = input.scope().stream().map(table.key()::indexOf).toList();
        this.positions = positions;
    }

    Position taken(InputRecord record, List<Ordinal> sequence, LogPlace place) {
        String text = record.header(InputRecord.TAKEN_HEADER);
        if (text == null) {
            throw new BadRecord(
                    Reason.MISSING_TIME,
                    "the record has no header " + InputRecord.TAKEN_HEADER
                            + ", which rows: extract needs; send the file with load --taken");
        }
        return positions.start(Leaf.ofText(text), InputRecord.TAKEN_HEADER, record.timestamp(), sequence, place);
    }

    /** The record's own part in the close, after the last row of each scope that this partition has had. */
    List<CloseRecord> closeRecord(InputRecord record, LogPlace place) {
        String partitions =
                Objects.requireNonNull(record.header(InputRecord.CLOSE_HEADER)).strip();
        String load = Objects.requireNonNullElse(record.header(InputRecord.LOAD_HEADER), "");
        if (!partitions.matches("[1-9]\\d{0,5}")
                || Integer.parseInt(partitions) <= record.partition()
                || load.length() > LONGEST_LOAD) {
            throw new BadRecord(
                    Reason.BAD_VALUE,
                    "the header " + InputRecord.CLOSE_HEADER + " needs the topic's number of partitions as text, and "
                            + InputRecord.LOAD_HEADER + " at most " + LONGEST_LOAD + " characters");
        }
        Position taken = taken(record, List.of(), place);
        List<CloseRecord> records = new ArrayList<>();
        for (Sending file : List.copyOf(files.keySet())) {
            if (file.partition() == record.partition() && file.taken().equals(taken.moment())) {
                records.addAll(
                        Objects.requireNonNull(files.remove(file)).unsent().values());
            }
        }
        records.add(CloseRecord.ofExtract(taken, load, Integer.parseInt(partitions), !scopeColumns.isEmpty()));
        return records;
    }

    /**
     * The first and the last row of a scope stand for all its rows, so an extract costs each subtask two records for each
     * scope. An undo that covers both has nearly always covered those between.
     */
    @Nullable
    CloseRecord firstOfScope(Key key, InputRecord record, LogPlace place) {
        if (scopeColumns.isEmpty()) {
            return null;
        }
        Position taken = taken(record, List.of(), place);
        Sending file = new Sending(
                record.partition(),
                taken.moment(),
                record.header(InputRecord.LOAD_HEADER),
                record.header(InputRecord.FILE_HEADER));
        Scopes scopes = files.computeIfAbsent(file, first -> new Scopes(new HashSet<>(), new HashMap<>()));
        KeyScope scope = KeyScope.of(scopeColumns, key);
        if (scopes.seen().size() >= Limits.SCOPES && !scopes.seen().contains(scope)) {
            throw Limits.passed(
                    "the extract has more than " + Limits.SCOPES
                            + " values of its scope; load it in parts with different times, or choose coarser columns under scope");
        }
        CloseRecord row = CloseRecord.ofScopeRow(taken, file.tag(), scope);
        if (scopes.seen().add(scope)) {
            return row;
        }
        scopes.unsent().put(scope, row);
        return null;
    }

    /** Hands on the last row so far of each scope, which a restart would otherwise forget. */
    void flush(Consumer<CloseRecord> out) {
        for (Scopes scopes : files.values()) {
            scopes.unsent().values().forEach(out);
            scopes.unsent().clear();
        }
    }

    /** Keeps a key from ending with an extract in which its row does not count. */
    Change spared(InputRecord record, LogPlace place) {
        return new Change(taken(record, List.of(), place), Change.Kind.SPARED, Patch.EMPTY, null);
    }

    /** A row with a time of its own counts from then, and again when the extract was taken if that is later. */
    List<Change> of(Change row, InputRecord record) {
        Position own = row.position();
        // Of several rows for one key, the newest wins when the extract was taken.
        List<Ordinal> sequence = new ArrayList<>(own.sequence());
        sequence.add(0, new Ordinal.Numeric(own.moment().number()));
        Position taken = taken(record, sequence, own.place());
        if (row.kind() == Change.Kind.ERASE) {
            return List.of(row);
        }
        if (own.moment().isAfter(taken.moment())) {
            return List.of(row, spared(record, own.place()));
        }
        Change again = new Change(
                taken,
                row.kind(),
                row.patch(),
                row.origin(),
                Objects.requireNonNullElse(row.detail(), Change.Restated.ROW),
                null);
        if (own.moment().equals(taken.moment())) {
            return List.of(again);
        }
        // Where extracts disagree about a row of one time, the earliest says how it was then.
        List<Ordinal> earliestLast = new ArrayList<>(own.sequence());
        earliestLast.add(new Ordinal.Numeric(taken.moment().number().negate()));
        Position then = new Position(own.time(), own.nanos(), earliestLast, own.place());
        return List.of(new Change(then, row.kind(), row.patch(), row.origin(), row.detail(), null), again);
    }
}
