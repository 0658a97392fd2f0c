package dev.retcon.input.value;

import dev.retcon.engine.model.Literal;
import java.util.function.Consumer;

/**
 * A list. It holds its spelling and makes its elements only when they are asked for: most lists go from record to state
 * untouched, and one of a million elements then costs only its bytes.
 *
 * @param elements hands each element to a visitor
 */
public record Items(Literal literal, Consumer<Consumer<Node>> elements) implements Node {
    public boolean isEmpty() {
        return literal.json().length == "[]".length();
    }

    public void forEach(Consumer<Node> visitor) {
        elements.accept(visitor);
    }
}
