package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Numbers;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The {@code null_values} of an input or a column. They match exactly, and also a number that is spelled so. */
public final class NullValues {
    private final Set<Leaf> spellings = new HashSet<>();

    public NullValues(Input input) {
        this(input.nullValues());
    }

    NullValues(List<String> texts) {
        for (String text : texts) {
            spellings.add(Leaf.ofText(text));
            Leaf number = Numbers.of(Leaf.ofText(text));
            if (number != null) {
                spellings.add(number);
            }
        }
    }

    /** Null in place of one of its spellings, and any other value as it is. */
    Node read(Node value) {
        return !spellings.isEmpty() && value instanceof Leaf leaf && spellings.contains(leaf) ? Node.NULL : value;
    }
}
