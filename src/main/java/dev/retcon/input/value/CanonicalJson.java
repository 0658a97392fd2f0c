package dev.retcon.input.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Literal;
import dev.retcon.engine.text.JsonText;
import java.io.ByteArrayOutputStream;

/** Spells nodes as rows hold them: compact, and members by name. */
public final class CanonicalJson {
    private final ByteArrayOutputStream json = new ByteArrayOutputStream();

    public static Literal of(Node node) {
        if (node instanceof Leaf leaf) {
            return leaf.literal();
        }
        CanonicalJson writer = new CanonicalJson();
        writer.write(node);
        return Literal.ofJson(writer.json.toByteArray());
    }

    /** Adds an element to the array that {@link #array} ends. */
    public void add(Node element) {
        json.write(json.size() == 0 ? '[' : ',');
        write(element);
    }

    public int size() {
        return json.size();
    }

    public Literal array() {
        if (json.size() == 0) {
            json.write('[');
        }
        json.write(']');
        return Literal.ofJson(json.toByteArray());
    }

    private void write(Node node) {
        if (node instanceof Leaf leaf) {
            json.writeBytes(leaf.literal().json());
        } else if (node instanceof Items items) {
            json.writeBytes(items.literal().json());
        } else if (node instanceof Node.Counted counted) {
            write(counted.shown());
        } else if (node instanceof Fields fields) {
            json.write('{');
            for (int i = 0; i < fields.size(); i++) {
                json.writeBytes(((i == 0 ? "" : ",") + JsonText.quote(fields.name(i)) + ':').getBytes(UTF_8));
                write(fields.value(i));
            }
            json.write('}');
        } else {
            json.writeBytes("null".getBytes(UTF_8));
        }
    }
}
