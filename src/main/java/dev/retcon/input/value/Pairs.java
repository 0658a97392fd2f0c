package dev.retcon.input.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A list of objects with a {@code key} and a {@code value}, which is how Dataverse writes a map. */
public final class Pairs {
    private static final String KEY = "key";
    private static final String VALUE = "value";

    private Pairs() {}

    /** The object that the list stands for. An element without a key is no part of it. */
    public static Fields asObject(Items list) {
        List<String> names = new ArrayList<>();
        List<Node> values = new ArrayList<>();
        list.forEach(element -> {
            String key = keyOf(element);
            if (key != null) {
                names.add(key);
                values.add(Objects.requireNonNullElse(member((Fields) element, VALUE), Node.NULL));
            }
        });
        return Fields.of(names.toArray(String[]::new), values.toArray(Node[]::new), 0, names.size());
    }

    /** The list with the values of an edited {@link #asObject}, and without the pairs that it no longer has. */
    public static Items edited(Items list, Fields object) {
        List<Node> kept = new ArrayList<>();
        list.forEach(element -> {
            String key = keyOf(element);
            Node value = key == null ? null : object.get(key);
            if (value != null && element instanceof Fields pair && pair.match(VALUE) >= 0) {
                @Nullable Node[] members = pair.values();
                members[pair.match(VALUE)] = value;
                kept.add(pair.with(members));
            } else if (key == null || value != null) {
                kept.add(element);
            }
        });
        return Items.of(kept);
    }

    private static @Nullable String keyOf(Node element) {
        Leaf key = element instanceof Fields pair ? Node.scalar(member(pair, KEY)) : null;
        return key == null ? null : key.text();
    }

    private static @Nullable Node member(Fields pair, String name) {
        int index = pair.match(name);
        return index < 0 ? null : pair.value(index);
    }
}
