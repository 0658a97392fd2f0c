package dev.retcon.engine.timeline.rows;

import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a patch to a row, in one pass over the sorted names of both. */
final class Patching {
    private Patching() {}

    /** A partial row: what the patch does not name stays. */
    static Row merge(Row row, Patch patch) {
        Row overwritten = overwrite(row, patch);
        if (overwritten != null) {
            return overwritten;
        }
        Row merged = row.size() == 0 ? replace(row, patch) : row.isOverfull() ? row : apply(row, patch, true);
        return merged.fields() > Row.MAX_FIELDS ? Row.OVERFULL : merged;
    }

    /** A full row: the old one only serves the edits that refer to it. */
    static Row replace(Row row, Patch patch) {
        Row plain = patch.asRow();
        return plain != null ? plain : apply(row, patch, false);
    }

    /** A full row of some columns: each of them is replaced whole, and the others stay. */
    static Row replaceColumns(Row row, Patch patch) {
        Map<String, Edit> objects = new HashMap<>();
        for (int i = 0; i < patch.size(); i++) {
            if (patch.value(i) instanceof Patch) {
                objects.put(patch.name(i), Edit.CLEAR);
            }
        }
        return merge(objects.isEmpty() ? row : merge(row, Patch.of(objects)), patch);
    }

    /** The usual patch only gives new values to columns that the row has. Null for any other. */
    private static @Nullable Row overwrite(Row row, Patch patch) {
        Value[] values = row.values();
        int at = 0;
        for (int i = 0; i < patch.size(); i++) {
            at = row.indexOf(patch.name(i), at);
            if (at < 0 || !(patch.value(i) instanceof Literal literal)) {
                return null;
            }
            values[at++] = literal;
        }
        return row.with(values);
    }

    private static Row apply(Row row, Patch patch, boolean inherit) {
        String[] names = new String[row.size() + patch.size()];
        Value[] values = new Value[names.length];
        int size = 0;
        int inRow = 0;
        int inPatch = 0;
        while (inRow < row.size() || inPatch < patch.size()) {
            int order = nextOrder(row, inRow, patch, inPatch);
            String name = order <= 0 ? row.name(inRow) : patch.name(inPatch);
            Value value = order <= 0 ? row.value(inRow++) : null;
            if (order >= 0) {
                value = edit(value, patch.value(inPatch++), inherit);
            }
            if (value != null && (order >= 0 || inherit)) {
                names[size] = name;
                values[size++] = value;
            }
        }
        return new Row(Arrays.copyOf(names, size), Arrays.copyOf(values, size));
    }

    /** Negative if the row has the next name, positive if the patch has it, zero if both do. */
    private static int nextOrder(Row row, int inRow, Patch patch, int inPatch) {
        if (inRow == row.size() || inPatch == patch.size()) {
            return inRow == row.size() ? 1 : -1;
        }
        return Members.NAME_ORDER.compare(row.name(inRow), patch.name(inPatch));
    }

    private static @Nullable Value edit(@Nullable Value old, Edit edit, boolean inherit) {
        if (edit instanceof Literal literal) {
            return literal;
        }
        if (edit instanceof Patch members) {
            return apply(old instanceof Row object ? object : Row.EMPTY, members, inherit);
        }
        if (edit instanceof Edit.TextDiff diff) {
            return TextDiffs.apply(old instanceof Literal base ? base.text() : "", diff.diff())
                    .map(Literal::ofText)
                    .orElse(null);
        }
        return edit instanceof Edit.Keep ? old : null;
    }
}
