package dev.retcon.input.mapping;

import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Patch;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects the edits of a patch, which must be added in the order of their names. */
final class PatchBuilder {
    private String[] names;
    private Edit[] edits;
    private final boolean nullsClear;
    private int size;

    /** @param nullsClear false where null says nothing: in a full row, and under {@code nulls: ignore} */
    PatchBuilder(int capacity, boolean nullsClear) {
        this.names = new String[capacity];
        this.edits = new Edit[capacity];
        this.nullsClear = nullsClear;
    }

    /** Adds a value that has no declared type: an object merges, and anything else replaces. */
    void add(String name, Node value) {
        if (value instanceof Leaf leaf) {
            put(name, leaf.literal());
        } else if (value instanceof Fields object) {
            PatchBuilder members = new PatchBuilder(object.size(), nullsClear);
            for (int i = 0; i < object.size(); i++) {
                members.add(object.name(i), object.value(i));
            }
            put(name, members.patch());
        } else if (value instanceof Node.Marker marker) {
            put(name, marker.edit());
        } else {
            put(name, value instanceof Node.Null ? null : CanonicalJson.of(value));
        }
    }

    /** The same, for a column with a {@code nulls} setting of its own. */
    void add(String name, Node value, boolean ownNullsClear) {
        PatchBuilder one = new PatchBuilder(1, ownNullsClear);
        one.add(name, value);
        if (one.size == 1) {
            put(name, one.edits[0]);
        }
    }

    /** @param edit null for a field that is null */
    void put(String name, @Nullable Edit edit) {
        if (edit != null || nullsClear) {
            if (size == names.length) {
                names = Arrays.copyOf(names, 2 * size + 1);
                edits = Arrays.copyOf(edits, names.length);
            }
            names[size] = name;
            edits[size++] = edit != null ? edit : Edit.CLEAR;
        }
    }

    Patch patch() {
        return new Patch(Arrays.copyOf(names, size), Arrays.copyOf(edits, size));
    }
}
