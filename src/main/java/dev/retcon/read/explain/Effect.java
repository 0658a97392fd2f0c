package dev.retcon.read.explain;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Ending;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.rules.Sources;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts into words what one change did to its key, by the rows before and after its step. */
final class Effect {
    private static final String NOTHING = "changed nothing";

    private final Change change;
    private final Sources sources;
    private final List<Change> earlier;
    private final List<Change> later;
    private final @Nullable Row before;
    private final @Nullable Row after;
    private final boolean versionStarts;
    private final boolean firstOfStep;

    /** @param change as the replay has placed it */
    Effect(Replay replay, Sources sources, Change change) {
        long time = change.position().time();
        List<Change> step = Objects.requireNonNull(replay.steps().get(time));
        int place = step.indexOf(change);
        this.change = change;
        this.sources = sources;
        earlier = ofSameSource(step.subList(0, place));
        later = ofSameSource(step.subList(place + 1, step.size()));
        before = replay.rowBefore(time);
        after = replay.rowAt(time);
        versionStarts = replay.versions().containsKey(time);
        firstOfStep = place == 0;
    }

    List<String> words() {
        if (change.kind() == Change.Kind.MERGE) {
            return List.of("took in " + mergedKeys(), "an erase of this key covers what it took in");
        }
        if (change.kind() == Change.Kind.SPARED) {
            return List.of("kept the extract from ending the key");
        }
        if (earlier.stream().anyMatch(this::isRepeatOf)) {
            return List.of(NOTHING, "repeated an earlier record");
        }
        if (change.detail() instanceof Ending ending && ending.mergedInto() != null) {
            return Stream.concat(Stream.of("was merged into " + ending.mergedInto()), ofDelete().stream())
                    .toList();
        }
        return deletes(change) ? ofDelete() : ofValues();
    }

    private String mergedKeys() {
        return IntStream.range(0, change.patch().size())
                .mapToObj(i -> new Key(change.patch().name(i)))
                .map(key -> key.values().size() == 1 ? key.values().get(0).text() : key.json())
                .collect(Collectors.joining(", "));
    }

    private static boolean deletes(Change change) {
        return change.kind() == Change.Kind.DELETE || change.kind() == Change.Kind.END;
    }

    /** Whether it can change a row at all. */
    static boolean counts(Change change) {
        return change.kind() != Change.Kind.MERGE && change.kind() != Change.Kind.SPARED;
    }

    private List<String> ofDelete() {
        Change rival = later.stream()
                .filter(other -> !deletes(other) && counts(other))
                .findFirst()
                .orElse(null);
        if (rival != null && after != null) {
            return List.of(change.isEnd() ? "gave way to the next row" : lostTo(rival));
        }
        return List.of(Objects.equals(before, after) ? NOTHING : result());
    }

    private List<String> ofValues() {
        Map<String, List<String>> losses = new LinkedHashMap<>();
        Patch patch = change.patch();
        boolean changed = (before == null && after != null && (firstOfStep || patch.size() == 0)) || clearsAColumn();
        for (int i = 0; i < patch.size(); i++) {
            String column = patch.name(i);
            String loss = loss(column, patch.value(i));
            if (loss != null) {
                losses.computeIfAbsent(loss, first -> new ArrayList<>()).add(column);
            } else {
                changed |= !Objects.equals(valueOf(before, column), valueOf(after, column));
            }
        }
        List<String> words = new ArrayList<>();
        boolean lostAll = !losses.isEmpty()
                && losses.values().stream().mapToInt(List::size).sum() == patch.size();
        if (!lostAll || clearsAColumn()) {
            // Under new_version: on_event, a step that changes nothing opens a version too.
            words.add(changed || (versionStarts && firstOfStep && Objects.equals(before, after)) ? result() : NOTHING);
        }
        losses.forEach((loss, columns) -> words.add(loss + " on " + String.join(", ", columns)));
        return words;
    }

    /** Why the step's row lacks what the change gave a column; null if it does not. */
    private @Nullable String loss(String column, Edit edit) {
        boolean whole = edit instanceof Literal || edit instanceof Edit.Clear;
        if (!whole || Objects.equals(valueOf(after, column), edit instanceof Literal ? edit : null)) {
            return null;
        }
        for (Change other : later) {
            Edit rival = other.patch().get(column);
            if (rival == null ? other.kind() == Change.Kind.FULL || deletes(other) : !rival.equals(edit)) {
                return lostTo(other);
            }
        }
        // Where a source clears a column, the value of any other shows.
        return after == null || !sources.anyNamed() || edit instanceof Edit.Clear ? null : "lost to a preferred source";
    }

    /** A full row also changes a column by leaving it out. */
    private boolean clearsAColumn() {
        boolean lastFullRow = change.kind() == Change.Kind.FULL
                && later.stream().noneMatch(other -> other.kind() == Change.Kind.FULL && !isRepeatOf(other));
        for (int i = 0; lastFullRow && before != null && after != null && i < before.size(); i++) {
            if (after.get(before.name(i)) == null) {
                return true;
            }
        }
        return false;
    }

    private String result() {
        if (after == null) {
            return "ended the key";
        }
        return versionStarts ? "opened a version" : "changed its version in place";
    }

    private String lostTo(Change rival) {
        return rival.position().ties(change.position()) ? "lost a tie" : "lost to a later change of the same time";
    }

    private boolean isRepeatOf(Change other) {
        return other.position().ties(change.position())
                && other.kind() == change.kind()
                && other.patch().equals(change.patch());
    }

    private List<Change> ofSameSource(List<Change> changes) {
        return changes.stream()
                .filter(other -> sources.indexOf(other) == sources.indexOf(change))
                .toList();
    }

    static @Nullable Value valueOf(@Nullable Row row, String column) {
        return row == null ? null : row.get(column);
    }
}
