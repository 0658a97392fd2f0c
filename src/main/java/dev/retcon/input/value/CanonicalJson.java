package dev.retcon.input.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Literal;
import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.engine.text.JsonText;

/** Spells nodes as rows hold them: compact, and members by name. */
public final class CanonicalJson {
    private final ByteBuilder json = new ByteBuilder(32);

    public static Literal of(Node node) {
        if (node instanceof Leaf leaf) {
            return leaf.literal();
        }
        CanonicalJson writer = new CanonicalJson();
        writer.write(node);
        return Literal.ofJson(writer.json.toBytes());
    }

    /** Adds an element to the array that {@link #array} ends. */
    public void add(Node element) {
        json.add((byte) (json.length() == 0 ? '[' : ','));
        write(element);
    }

    public int size() {
        return json.length();
    }

    public Literal array() {
        if (json.length() == 0) {
            json.add((byte) '[');
        }
        json.add((byte) ']');
        return Literal.ofJson(json.toBytes());
    }

    private void write(Node node) {
        if (node instanceof Leaf leaf) {
            json.add(leaf.literal().json());
        } else if (node instanceof Items items) {
            json.add(items.literal().json());
        } else if (node instanceof Node.Counted counted) {
            write(counted.shown());
        } else if (node instanceof Fields fields) {
            json.add((byte) '{');
            for (int i = 0; i < fields.size(); i++) {
                json.add(((i == 0 ? "" : ",") + JsonText.quote(fields.name(i)) + ':').getBytes(UTF_8));
                write(fields.value(i));
            }
            json.add((byte) '}');
        } else {
            json.add("null".getBytes(UTF_8));
        }
    }
}
