package dev.retcon.engine.timeline.prune;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Patch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The fields that later changes write, for a {@link Compaction} that goes from the last change to the first. */
final class Overwritten {
    private final Set<String> whole = new HashSet<>();

    /** The objects into which later changes merge members. */
    private final Map<String, Overwritten> objects = new HashMap<>();

    /**
     * What still matters of an earlier patch. From now on its own writes count among the later ones.
     *
     * @param matters says which fields a later full row has left open
     */
    Patch strip(Patch patch, Change.Kind kind, Predicate<String> matters) {
        Map<String, Edit> left = new HashMap<>();
        for (int i = 0; i < patch.size(); i++) {
            String name = patch.name(i);
            if (matters.test(name) && !whole.contains(name)) {
                Edit edit = patch.value(i);
                left.computeIfAbsent(name, first -> strip(name, edit, kind));
            }
        }
        return Patch.of(left);
    }

    private @Nullable Edit strip(String name, Edit edit, Change.Kind kind) {
        boolean mergedIntoLater = objects.containsKey(name);
        if (edit instanceof Edit.Keep) {
            return kind == Change.Kind.FULL ? edit : null;
        }
        if (edit instanceof Patch members) {
            Patch left = objects.computeIfAbsent(name, first -> new Overwritten())
                    .strip(members, Change.Kind.PARTIAL, any -> true);
            boolean replaces = kind == Change.Kind.COLUMNS && whole.add(name);
            return left.size() > 0 || !mergedIntoLater || replaces ? left : null;
        }
        if (edit instanceof Edit.TextDiff && !mergedIntoLater) {
            return edit;
        }
        whole.add(name);
        // An object has replaced this plain value. All that is left of it is that it hid the members from before it.
        return mergedIntoLater ? Edit.CLEAR : edit;
    }
}
