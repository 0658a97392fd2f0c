package dev.retcon.engine.timeline.prune;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Imported;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.rows.SourceRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compacts one source's changes before the horizon. It keeps the last write of each field, and the last delete or full
 * row, each at its own position. So a late change sorts in among them as ever, and the row at the horizon comes out just as
 * if nothing had been dropped.
 */
public final class Compaction {
    private final Rules rules;
    private final Overwritten overwritten = new Overwritten();

    /** The imported rows whose ends may still count, and those among them that have ended. */
    private final Set<Imported> awaited;

    private final Set<Imported> ended = new HashSet<>();

    /** The times at which a later row of an extract's input has stayed. */
    private final Set<Map.Entry<InputId, Moment>> listed = new HashSet<>();

    /** The only columns for which earlier changes still matter; null for all. */
    private @Nullable Set<String> open;

    /**
     * The changes are visited from the last to the first, so "ahead" means later in time. This says whether the next
     * row is a restore, which needs the values from before a delete.
     */
    private boolean restoreAhead;
    /** Whether a later row keeps the key present, so that an earlier one with no values left can go. */
    private boolean rowAhead;

    /** Whether an end needs a row before it. Without one it would be void, and no longer the last step of its source. */
    private boolean endAhead;

    private Compaction(Rules rules, List<Imported> awaited, boolean restoreAhead) {
        this.rules = rules;
        this.awaited = new HashSet<>(awaited);
        this.restoreAhead = restoreAhead;
    }

    /**
     * What is left of changes, in their order. To compact that together with further changes gives the same as to compact all.
     *
     * @param changes all of a key that the horizon compacts, in order
     * @param restoredLater whether a source has a restore beside them, which may need the values of a deleted key
     */
    public static List<Change> of(List<Change> changes, Rules rules, IntPredicate restoredLater) {
        List<Change> left = new ArrayList<>();
        changes.stream()
                .collect(Collectors.groupingBy(rules.sources()::indexOf))
                .forEach((source, own) -> left.addAll(ofSource(own, rules, () -> restoredLater.test(source))));
        left.sort(Comparator.comparing(Change::position));
        return left;
    }

    private static List<Change> ofSource(List<Change> changes, Rules rules, BooleanSupplier restoredLater) {
        List<Change> resolved = new ArrayList<>();
        Set<Patch> merges = new HashSet<>();
        Set<Position> voided = new HashSet<>();
        SourceRow row = SourceRow.NONE;
        for (Change change : changes) {
            if (!row.voids(change)) {
                row = row.then(change);
                resolved.add(withoutDiffs(change, row.row()));
            } else if (change.kind() == Change.Kind.MERGE ? merges.add(change.patch()) : !change.isEnd()) {
                resolved.add(change);
                voided.add(change.position());
            }
            if (row.row().isOverfull()) {
                // With fewer fields, it would no longer be what the outputs hold.
                return changes;
            }
        }
        Compaction compaction = new Compaction(rules, row.imported(), !row.present() && restoredLater.getAsBoolean());
        List<Change> left = new ArrayList<>();
        for (int i = resolved.size() - 1; i >= 0; i--) {
            compaction
                    .keep(resolved.get(i), voided.contains(resolved.get(i).position()))
                    .ifPresent(left::add);
        }
        return left;
    }

    /** A diff of a long text needs the text before it, so it gives way to its result. */
    private static Change withoutDiffs(Change change, Row after) {
        Patch patch = change.patch();
        Edit[] edits = patch.values();
        for (int i = 0; i < edits.length; i++) {
            edits[i] = edits[i] instanceof Edit.TextDiff && after.get(patch.name(i)) instanceof Literal text
                    ? text
                    : edits[i];
        }
        return change.with(patch.with(edits), change.origin());
    }

    private Optional<Change> keep(Change change, boolean isVoid) {
        if (change.kind() == Change.Kind.MERGE) {
            return Optional.of(change);
        }
        Imported imported = change.imported();
        boolean opensAwaited = imported != null && change.holdsRow() && !change.isEnd() && awaited.contains(imported);
        boolean carriesEnd = endAhead && change.holdsRow() && !change.isEnd();
        endAhead &= !carriesEnd;
        if (open != null && open.isEmpty()) {
            return opensAwaited || carriesEnd
                    ? Optional.of(change.with(Patch.EMPTY, change.origin()))
                    : Optional.empty();
        }
        if (imported != null && (change.isEnd() || !change.holdsRow())) {
            // A late row can void such an end, so it hides nothing but its own row.
            awaited.add(imported);
            if (change.isEnd() && !change.holdsRow() && !restoreAhead) {
                ended.add(imported);
            }
            return Optional.of(change);
        }
        if (!isVoid && (change.kind() == Change.Kind.DELETE || change.kind() == Change.Kind.END)) {
            endAhead = change.kind() == Change.Kind.END;
            open = restoreAhead ? open : Set.of();
            rowAhead = false;
        }
        return change.holdsRow() ? keepOfRow(change) : Optional.of(change);
    }

    private Optional<Change> keepOfRow(Change change) {
        Set<String> wasOpen = open;
        boolean full = change.kind() == Change.Kind.FULL;
        Patch left = full && ended.contains(change.imported())
                ? Patch.EMPTY
                : overwritten.strip(
                        change.patch(), change.kind(), column -> wasOpen == null || wasOpen.contains(column));
        // Without the row before it, a restore would bring back what an earlier delete has hidden.
        boolean matters = listsItsKey(change)
                || !rowAhead
                || restoreAhead
                || change.kind() == Change.Kind.RESTORE
                || change.imported() != null;
        rowAhead = true;
        restoreAhead = change.kind() == Change.Kind.RESTORE;
        if (full) {
            open = columnsOf(left, edit -> edit instanceof Edit.Keep || edit instanceof Edit.TextDiff);
            matters |= !columnsOf(left, edit -> edit instanceof Edit.Keep).equals(wasOpen);
        } else {
            matters |= left.size() > 0;
        }
        return matters ? Optional.of(change.with(left, change.origin())) : Optional.empty();
    }

    /**
     * The closes of an extract with {@code include} all stay, and each would end the key without its row. A row of another
     * extract serves as well if it has just that time, so one row stays for each time.
     */
    private boolean listsItsKey(Change change) {
        Position position = change.position();
        InputId input = position.place().input();
        return change.kind() == Change.Kind.COLUMNS
                && rules.extracts().containsKey(input)
                && (listed.add(Map.entry(input, position.moment())) || rules.listsKey(change));
    }

    private static Set<String> columnsOf(Patch patch, Predicate<Edit> fits) {
        return IntStream.range(0, patch.size())
                .filter(i -> fits.test(patch.value(i)))
                .mapToObj(patch::name)
                .collect(Collectors.toSet());
    }
}
