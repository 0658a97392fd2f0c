package dev.retcon.mend.erase;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Omissions;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.rules.Rules;
import dev.retcon.input.RecordDecoder;
import dev.retcon.job.settings.Mappings.Mapping;
import dev.retcon.mend.erase.Element.Fate;
import dev.retcon.mend.erase.Reading.About;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds the records of one input against its table's erasures, under one mapping.
 *
 * <p>What the table rejects or skips is read once more, <em>barely</em>: without a filter, a limit, or any column but the
 * key. That mostly yields the key and the time that it would have had.
 */
final class MappedInput {
    private final Mapping mapping;
    private final TableErasures erasures;
    private final UndoIndex undos;
    private final Omissions omissions;
    private final RecordDecoder decoder;
    private final RecordDecoder bareDecoder;
    private final Rules rules;

    /** As if the input let changes wait, so that an erase takes what had been rejected for being dated ahead. */
    private final Rules bareRules;

    private @Nullable MappedInput ofRows;

    /** @param skipped whether {@code only_when} has kept the element out */
    record Found(Element element, Input input, boolean skipped) {}

    MappedInput(Mapping mapping, TableErasures erasures, OrderHistory orders) {
        this.mapping = mapping;
        this.erasures = erasures;
        undos = UndoIndex.of(orders.undos(), Map.of());
        omissions = Omissions.of(
                orders.all(Inheritance.class),
                mapping.table().name(),
                mapping.input().id());
        Table table = mapping.table();
        Input input = mapping.input();
        decoder = new RecordDecoder(table, input);
        bareDecoder = new RecordDecoder(table, bare(input, table.key(), input.row()));
        rules = rules(table, input, input.future() == Input.Future.WAIT);
        bareRules = rules(table, input, table.timeType() != TimeType.NUMBER);
    }

    Mapping mapping() {
        return mapping;
    }

    boolean hasErasures() {
        return !erasures.isEmpty() || !omissions.isEmpty();
    }

    Reading read(InputRecord record) {
        return Reading.of(record, decoder, mapping.input());
    }

    /** @param dueBy in epoch milliseconds. An erase that waits for a later time is passed over */
    void learn(InputRecord record, long dueBy) {
        if (mapping.mayHaveRead(record)) {
            Rules.Wait wait = rules.waits().get(mapping.input().id());
            Reading read = read(record);
            read.all().forEach(about -> read.changes(about).stream()
                    .filter(change -> wait == null
                            || change.kind() != Change.Kind.ERASE
                            || wait.due(change.position().moment()) <= dueBy)
                    .filter(change -> undos.coveringStored(mapping.table().name(), about.key(), change) == null)
                    .forEach(change -> erasures.meet(about.key(), change)));
        }
    }

    List<Found> judge(InputRecord record) {
        Input input = mapping.input();
        Reading read = read(record);
        Reading bare = read.isWhole() || !hasErasures() ? read : Reading.of(record, bareDecoder, input);
        Set<About> all = new LinkedHashSet<>(read.all());
        all.addAll(bare.all());
        List<Found> found = new ArrayList<>(all.size());
        Map<LogPlace, Integer> keysSoFar = new HashMap<>();
        for (About about : all) {
            Key key = about.key();
            List<Change> changes = read.changes(about);
            Fate fate = changes.isEmpty() ? fateOfUnused(about, bare.changes(about)) : fate(key, changes);
            int number = keysSoFar.merge(about.place(), 1, Integer::sum) - 1;
            if (fate != Fate.ERASES && omissions.has(about.place(), number)) {
                fate = Fate.ERASED;
            }
            Element element = new Element(
                    mapping.table().name(), key, about.place(), read.part(about.place()), fate, erasures.of(key));
            found.add(new Found(element, input, !read.all().contains(about)));
        }
        return found;
    }

    /** A rejection holds a whole message, or only the row that was bad. */
    List<Found> judgePiece(InputRecord piece) {
        List<Found> found = judge(piece);
        if (!found.isEmpty() || mapping.input().row() == null) {
            return found;
        }
        if (ofRows == null) {
            Input rows = bare(mapping.input(), mapping.table().key(), null);
            ofRows = new MappedInput(new Mapping(mapping.table(), rows, false, null), erasures, OrderHistory.EMPTY);
        }
        return ofRows.judge(piece);
    }

    private Fate fate(Key key, List<Change> changes) {
        if (changes.stream().anyMatch(change -> change.kind() == Change.Kind.ERASE)) {
            return Fate.ERASES;
        }
        if (areTaken(key, changes, rules)) {
            return Fate.ERASED;
        }
        boolean undone = undos.coveringStored(mapping.table().name(), key, changes.get(0)) != null;
        return undone ? Fate.UNUSED : Fate.COUNTS;
    }

    private Fate fateOfUnused(About about, List<Change> bare) {
        boolean taken = bare.isEmpty()
                ? erasures.takesUndated(about.key(), about.place())
                : areTaken(about.key(), bare, bareRules);
        return taken ? Fate.ERASED : Fate.UNUSED;
    }

    /** The values decide. The end of an imported row may lie beyond the erase that takes the row. */
    private boolean areTaken(Key key, List<Change> changes, Rules under) {
        boolean hasRow = changes.stream().anyMatch(Change::holdsRow);
        return changes.stream()
                .filter(change -> change.holdsRow() || !hasRow)
                .allMatch(change -> erasures.takes(key, change, under));
    }

    /** Those that an erase goes by. */
    private static Rules rules(Table table, Input input, boolean waits) {
        Rules any = Rules.DEFAULT;
        return new Rules(
                any.tracking(),
                any.listed(),
                any.newVersion(),
                any.validTo(),
                any.reaches(),
                waits ? Map.of(input.id(), new Rules.Wait(table.timeType(), input.timeZone())) : Map.of(),
                any.sources(),
                any.keepWhen(),
                input.isExtract()
                        ? Map.of(input.id(), input.time() == null ? Rules.ExtractRows.UNDATED : Rules.ExtractRows.DATED)
                        : Map.of(),
                any.partlyFed(),
                any.extras());
    }

    private static Input bare(Input input, List<String> key, @Nullable String row) {
        Map<String, Input.Field> keyFields = new HashMap<>(input.fields());
        keyFields.keySet().retainAll(key);
        return new Input(
                input.id(),
                input.source(),
                input.format(),
                input.object(),
                input.time(),
                input.timeUnit(),
                input.timeZone(),
                input.timeFormats(),
                input.future(),
                null,
                List.of(),
                null,
                input.rows(),
                input.scope(),
                null,
                null,
                input.nulls(),
                row,
                null,
                input.nullValues(),
                keyFields,
                input.meanings(),
                input.hmacKey(),
                List.of(),
                List.of(),
                null,
                null,
                null,
                input.truncateWhen(),
                null,
                input.tombstones(),
                null);
    }
}
