package dev.retcon.input.mapping;

import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Pairs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A configured name, with every way of reading its dots as steps into objects or {@link Pairs} worked out once. */
final class FieldPath {
    private final String name;

    /** The longest head first: a field whose own name has the dot wins. */
    private final List<Step> steps = new ArrayList<>();

    private record Step(String head, FieldPath rest) {}

    private FieldPath(String name, Map<String, FieldPath> suffixes) {
        this.name = name;
        for (int dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
            String rest = name.substring(dot + 1);
            FieldPath path = suffixes.get(rest);
            if (path == null) {
                path = new FieldPath(rest, suffixes);
                suffixes.put(rest, path);
            }
            steps.add(new Step(name.substring(0, dot), path));
        }
    }

    static FieldPath of(String name) {
        return new FieldPath(name, new HashMap<>());
    }

    boolean isDotted() {
        return !steps.isEmpty();
    }

    /** Null if absent. Below a parent that is null or unchanged, everything is. */
    @Nullable
    Node find(Fields fields) {
        int index = fields.match(name);
        if (index >= 0) {
            return fields.value(index);
        }
        for (int i = 0; i < steps.size(); i++) {
            int head = fields.match(steps.get(i).head());
            Node found = head < 0 ? null : steps.get(i).rest().below(fields.value(head));
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private @Nullable Node below(Node parent) {
        if (parent instanceof Fields fields) {
            return find(fields);
        }
        if (parent instanceof Items list) {
            return find(Pairs.asObject(list));
        }

        return Node.isUnchanged(parent) || parent instanceof Node.Null ? parent : null;
    }

    /**
     * Takes the field out of a copy of an object's values.
     *
     * @param dropEmptied whether an object that held nothing else goes too
     */
    void remove(Fields fields, @Nullable Node[] values, boolean dropEmptied) {
        int index = fields.match(name);
        if (index >= 0) {
            values[index] = null;
            return;
        }
        for (int i = 0; i < steps.size(); i++) {
            int head = fields.match(steps.get(i).head());
            FieldPath rest = steps.get(i).rest();
            Node value = head < 0 ? null : values[head];
            if ((value instanceof Items list ? Pairs.asObject(list) : value) instanceof Fields parent
                    && rest.find(parent) != null) {
                @Nullable Node[] members = parent.values();
                rest.remove(parent, members, dropEmptied);
                Fields remaining = parent.with(members);
                Node edited = value instanceof Items list ? Pairs.edited(list, remaining) : remaining;
                values[head] = dropEmptied && remaining.size() == 0 ? null : edited;
                return;
            }
        }
    }
}
