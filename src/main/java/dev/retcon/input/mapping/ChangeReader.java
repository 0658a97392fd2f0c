package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Ending;
import dev.retcon.engine.model.Imported;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.format.Event;
import dev.retcon.input.format.SourceFormat;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Ordinals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies an input's settings to events, whatever format they came in. */
public final class ChangeReader {
    private static final String RECORD_TIME = "$timestamp";

    private final KeyReader keys;
    private final Fillers fillers;
    private final PatchReader patches;
    private final Positions positions;
    private final String formatTime;
    private final @Nullable SourceField time;
    private final @Nullable SourceField until;
    private final @Nullable SourceField mergedInto;
    private final List<Sequence> sequence;
    private final @Nullable Condition eraseWhen;
    private final @Nullable Condition deleteWhen;
    private final @Nullable Condition restoreWhen;
    private final @Nullable ExtractTimes extract;
    private final boolean lineage;
    private final boolean lastSeen;

    private record Sequence(SourceField field, boolean hex) {}

    public ChangeReader(Table table, Input input, SourceFormat format) {
        TimeUnit unit = input.timeUnit() != null ? input.timeUnit() : format.timeUnit();
        Times times = new Times(unit, input.timeZone(), input.timeFormats());
        ColumnValues values = new ColumnValues(times, input.format() == Input.Format.DEBEZIUM);
        keys = new KeyReader(table, input, values);
        fillers = new Fillers(table, input);
        patches = new PatchReader(table, input, values);
        positions = new Positions(table, input, times);
        extract = input.isExtract() ? new ExtractTimes(table, input, positions) : null;
        formatTime = format.timeField();
        time = input.time() == null ? null : new SourceField(input.time());
        until = input.until() == null ? null : new SourceField(input.until());
        mergedInto = input.mergedInto() == null ? null : new SourceField(input.mergedInto());
        sequence = input.sequence().stream()
                .map(field -> new Sequence(new SourceField(field.name()), field.hex()))
                .toList();
        eraseWhen = Condition.of(input.eraseWhen(), table, input);
        deleteWhen = Condition.of(input.deleteWhen(), table, input);
        restoreWhen = Condition.of(input.restoreWhen(), table, input);
        lineage = table.lineage();
        lastSeen = table.rules().validTo() == Rules.ValidTo.LAST_SEEN;
    }

    /** Adds the event's change, and for an imported row the one that ends it. */
    public void read(Event event, RecordParts record, LogPlace place, List<KeyedChange> out) {
        if (event.kind() == Change.Kind.DELETE) {
            fillers.checkDelete(event, () -> keyOf(event, record) != null);
        }
        Key key = keys.read(event, record);
        Position start = start(event, record, place);
        if (event.kind() == Change.Kind.MERGE) {
            out.replaceAll(gone -> new KeyedChange(gone.key(), gone.change().with(Ending.ofMerge(gone.key(), key))));
            out.add(new KeyedChange(key, merge(out.stream().map(KeyedChange::key), start)));
            return;
        }
        Change.Kind kind = kind(event, record);
        Origin origin = lineage ? record.origin() : null;
        Key survivor = mergedInto == null || kind == Change.Kind.ERASE
                ? null
                : keys.survivorOf(key, mergedInto, event, record);
        if (survivor != null) {
            add(key, delete(start, record).with(Ending.ofMerge(key, survivor)), record, out);
            out.add(new KeyedChange(survivor, merge(Stream.of(key), start)));
            return;
        }
        if (kind == Change.Kind.DELETE || kind == Change.Kind.ERASE) {
            add(key, new Change(start, kind, Patch.EMPTY, origin), record, out);
            return;
        }

        Patch patch = shared(patches.read(event, kind, record), out);
        Change row = new Change(
                start, kind == Change.Kind.FULL && patches.isLimited() ? Change.Kind.COLUMNS : kind, patch, origin);
        if (until == null) {
            add(key, row, record, out);
        } else {
            Position end = positions.end(
                    until.find(event, record), until.name(), record.record().timestamp(), start);
            imported(row, end).forEach(change -> out.add(new KeyedChange(key, change)));
        }
    }

    /**
     * The changes of a row that was read with {@code until}. Its end is a delete, or under {@code last_seen} the row again.
     *
     * @param end null if the row is still open
     */
    private List<Change> imported(Change row, @Nullable Position end) {
        Position start = row.position();
        Imported named = row.kind() == Change.Kind.FULL || row.kind() == Change.Kind.COLUMNS
                ? new Imported(start.moment(), start.sequence(), lastSeen && end != null ? end.time() : null)
                : null;
        Change opening = new Change(start, row.kind(), row.patch(), row.origin(), named, null);
        boolean instantaneous = end != null && end.time() == start.time();
        if (end == null || (lastSeen && instantaneous)) {
            return List.of(opening);
        }
        if (lastSeen) {
            return List.of(
                    opening,
                    new Change(
                            end,
                            named == null ? Change.Kind.FULL : row.kind(),
                            row.patch(),
                            row.origin(),
                            named,
                            null));
        }
        if (!instantaneous) {
            return List.of(opening, new Change(end, Change.Kind.DELETE, Patch.EMPTY, null, named, null));
        }
        // It ends the version before it. With a sequence, it also takes back the older statements of its own row.
        Change endsEarlier = new Change(end, Change.Kind.DELETE, Patch.EMPTY, null);
        return named == null || start.sequence().isEmpty()
                ? List.of(endsEarlier)
                : List.of(endsEarlier, new Change(start, Change.Kind.DELETE, Patch.EMPTY, null, named, null));
    }

    /** A key holds one change at each position, so a merge stands just behind the change that may create its key. */
    private static Change merge(Stream<Key> gone, Position start) {
        Map<String, Edit> merged = new HashMap<>();
        gone.forEach(each -> merged.put(each.json(), Edit.CLEAR));
        List<Ordinal> sequence = new ArrayList<>(start.sequence());
        sequence.add(new Ordinal.Text(""));
        Position behind = new Position(start.time(), start.nanos(), List.copyOf(sequence), start.place());
        return new Change(behind, Change.Kind.MERGE, Patch.of(merged), null);
    }

    /** Adds the delete of a row that has left the input's filter. One without a usable key was never in the table. */
    public void readExit(Event event, RecordParts record, LogPlace place, List<KeyedChange> out) {
        Key key = keyOf(event, record);
        if (key != null) {
            out.add(new KeyedChange(
                    key, delete(start(event, record, place), record).with(Ending.FILTERED)));
        }
    }

    public CloseRecord readTruncate(Event event, RecordParts record, LogPlace place) {
        return CloseRecord.ofTruncate(start(event, record, place), keys.scopeInEnvelope(event, record));
    }

    /** For the record that ends an extract. */
    public List<CloseRecord> readClose(InputRecord record, LogPlace place) {
        return Objects.requireNonNull(extract).closeRecord(record, place);
    }

    /**
     * What a row adds to the close of its extract: null unless it is the first of a scope.
     *
     * @throws BadRecord if the extract has too many scopes
     */
    public @Nullable CloseRecord readScope(Key key, InputRecord record, LogPlace place) {
        return extract == null ? null : extract.firstOfScope(key, record, place);
    }

    /** Hands on what the rows so far add to the closes of their extracts, and has been held back. */
    public void flushScopes(Consumer<CloseRecord> out) {
        if (extract != null) {
            extract.flush(out);
        }
    }

    /** What a key gets whose row in an extract is rejected. Null for any other record. */
    public @Nullable Change readSpared(InputRecord record, LogPlace place) {
        try {
            return extract == null ? null : extract.spared(record, place);
        } catch (BadRecord ofNoExtract) {
            return null;
        }
    }

    private void add(Key key, Change change, RecordParts record, List<KeyedChange> out) {
        if (extract == null || time == null) {
            out.add(new KeyedChange(key, change));
        } else {
            extract.of(change, record.record()).forEach(each -> out.add(new KeyedChange(key, each)));
        }
    }

    /** Adds the delete of the key that the row had before an update, if that was another. */
    public void readKeyChange(Event event, Fields before, RecordParts record, LogPlace place, List<KeyedChange> out) {
        Key old = keys.readIfWhole(Event.of(Change.Kind.DELETE, before, event.envelope()), record);
        Key now = old == null ? null : keys.readIfWhole(event, record);
        if (old != null && now != null && !old.equals(now) && !fillers.fillKey(before, event)) {
            out.add(new KeyedChange(old, delete(start(event, record, place), record)));
        }
    }

    /** Null where the event has no usable key. */
    public @Nullable Key keyOf(Event event, RecordParts record) {
        return keys.readIfWhole(event, record);
    }

    public KeyedChange readTombstone(Event event, RecordParts record, LogPlace place) {
        Key key = keys.read(event, record);
        Position position = positions.start(
                record.timestamp(), RECORD_TIME, record.record().timestamp(), sequence(event, record), place);
        return new KeyedChange(key, delete(position, record));
    }

    private Change delete(Position position, RecordParts record) {
        return new Change(position, Change.Kind.DELETE, Patch.EMPTY, lineage ? record.origin() : null);
    }

    private Position start(Event event, RecordParts record, LogPlace place) {
        if (extract != null && time == null) {
            return extract.taken(record.record(), sequence(event, record), place);
        }
        long recordTime = record.record().timestamp();
        return time == null
                ? positions.start(event.time(), formatTime, recordTime, sequence(event, record), place)
                : positions.start(time.find(event, record), time.name(), recordTime, sequence(event, record), place);
    }

    /** One message can give thousands of keys the same wide patch, which is then held once. */
    private static Patch shared(Patch patch, List<KeyedChange> earlier) {
        Patch last = earlier.isEmpty()
                ? null
                : earlier.get(earlier.size() - 1).change().patch();
        return last != null && last.equals(patch) ? last : patch;
    }

    /** What the event does, after {@code erase_when}, {@code delete_when} and {@code restore_when} are applied. */
    public Change.Kind kind(Event event, RecordParts record) {
        if (event.kind() == Change.Kind.ERASE || (eraseWhen != null && eraseWhen.holds(event, record))) {
            return Change.Kind.ERASE;
        }
        if (event.kind() == Change.Kind.DELETE || (deleteWhen != null && deleteWhen.holds(event, record))) {
            return Change.Kind.DELETE;
        }
        return restoreWhen != null && restoreWhen.holds(event, record) ? Change.Kind.RESTORE : event.kind();
    }

    private List<Ordinal> sequence(Event event, RecordParts record) {
        if (sequence.isEmpty()) {
            return event.sequence();
        }
        Ordinal[] ordinals = new Ordinal[sequence.size()];
        for (int i = 0; i < ordinals.length; i++) {
            SourceField field = sequence.get(i).field();
            Node found = field.find(event, record);
            ordinals[i] = sequence.get(i).hex() ? Ordinals.hex(found, field.name()) : Ordinals.of(found, field.name());
        }
        return List.of(ordinals);
    }
}
