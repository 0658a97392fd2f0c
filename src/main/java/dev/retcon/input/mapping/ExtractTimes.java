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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** When the records of an extract count, by the header that says when it was taken. */
final class ExtractTimes {
    private static final int LONGEST_LOAD = 200;

    private final Positions positions;
    private final List<Integer> scopeColumns;

    /** For each file that is being read, the last row so far of each scope. */
    private final Map<Sending, Map<KeyScope, LogPlace>> lastRows = new HashMap<>();

    private record Sending(
            int partition,
            Moment taken,
            @Nullable String load,
            @Nullable String name) {}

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
        for (Sending file : List.copyOf(lastRows.keySet())) {
            if (file.partition() == record.partition() && file.taken().equals(taken.moment())) {
                Objects.requireNonNull(lastRows.remove(file))
                        .forEach((scope, row) -> records.add(CloseRecord.ofScopeRow(
                                new Position(taken.time(), taken.nanos(), List.of(), row), scope)));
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
        Map<KeyScope, LogPlace> scopes = lastRows.computeIfAbsent(
                new Sending(
                        record.partition(),
                        taken.moment(),
                        record.header(InputRecord.LOAD_HEADER),
                        record.header(InputRecord.FILE_HEADER)),
                first -> new HashMap<>());
        KeyScope scope = KeyScope.of(scopeColumns, key);
        if (scopes.size() >= Limits.SCOPES && !scopes.containsKey(scope)) {
            throw Limits.passed(
                    "the extract has more than " + Limits.SCOPES
                            + " values of its scope; load it in parts with different times, or choose coarser columns under scope");
        }
        return scopes.put(scope, place) == null ? CloseRecord.ofScopeRow(taken, scope) : null;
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
