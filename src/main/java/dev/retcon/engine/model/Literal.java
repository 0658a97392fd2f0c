package dev.retcon.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.text.JsonText;
import java.util.Arrays;
import org.apache.commons.text.StringEscapeUtils;

/**
 * A value that is replaced whole: text, a number, a boolean, an array or the content of a {@code json} column. It is
 * held as UTF-8 JSON in its one canonical spelling, so it is compared, stored and written without being parsed.
 */
public final class Literal implements Value, Edit {
    private final byte[] json;

    private Literal(byte[] json) {
        this.json = json;
    }

    /** Takes over bytes that are already canonical: compact, members by name, numbers plain. */
    public static Literal ofJson(byte[] json) {
        return new Literal(json);
    }

    public static Literal ofJson(String json) {
        return new Literal(json.getBytes(UTF_8));
    }

    public static Literal ofText(String text) {
        return ofJson(JsonText.quote(text));
    }

    /** The bytes themselves, not a copy: read them only. */
    public byte[] json() {
        return json;
    }

    public boolean isText() {
        return json[0] == '"';
    }

    public boolean isNumber() {
        return json[0] == '-' || (json[0] >= '0' && json[0] <= '9');
    }

    /** The text without its quotes and escapes; for any other value, its JSON. */
    public String text() {
        if (!isText()) {
            return toString();
        }
        String inner = new String(json, 1, json.length - 2, UTF_8);
        return inner.indexOf('\\') < 0 ? inner : StringEscapeUtils.unescapeJson(inner);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Literal literal && Arrays.equals(json, literal.json);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(json);
    }

    @Override
    public String toString() {
        return new String(json, UTF_8);
    }
}
