package dev.retcon.input.value;

import dev.retcon.engine.model.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A list. It holds its spelling and makes its elements only when they are asked for: most lists go from record to state
 * untouched, and one of a million elements then costs only its bytes.
 *
 * @param elements hands each element to a visitor
 */
public record Items(Literal literal, Consumer<Consumer<Node>> elements) implements Node {
    public static Items of(List<Node> elements) {
        CanonicalJson json = new CanonicalJson();
        elements.forEach(json::add);
        return new Items(json.array(), elements::forEach);
    }

    /** For a caller that needs all elements at once. */
    public List<Node> toList() {
        List<Node> all = new ArrayList<>();
        forEach(all::add);
        return all;
    }

    public boolean isEmpty() {
        return literal.json().length == "[]".length();
    }

    public void forEach(Consumer<Node> visitor) {
        elements.accept(visitor);
    }
}
