package dev.retcon.input.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.retcon.model.Reason;
import dev.retcon.text.JsonText;
import org.jspecify.annotations.Nullable;

/** Ends the reading of one record or element, and becomes its rejection. Its message is always one short line. */
public final class BadRecord extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_CHARACTERS = 80;

    private final Reason reason;

    public BadRecord(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    /** @param problem continues the sentence that says what the field holds */
    public static BadRecord inField(Reason reason, String field, @Nullable Node found, String problem) {
        return new BadRecord(reason, "field " + show(field) + " is " + show(found) + ", " + problem);
    }

    public static String show(String text) {
        return JsonText.quote(cut(text));
    }

    public static String show(@Nullable Node node) {
        if (node == null) {
            return "missing";
        }
        byte[] json = CanonicalJson.of(node).json();
        return cut(new String(json, 0, Math.min(json.length, 4 * SHOWN_CHARACTERS + 4), UTF_8));
    }

    public static String cut(String text) {
        if (text.length() <= SHOWN_CHARACTERS) {
            return text;
        }
        boolean splitsPair = Character.isLowSurrogate(text.charAt(SHOWN_CHARACTERS));
        return text.substring(0, splitsPair ? SHOWN_CHARACTERS - 1 : SHOWN_CHARACTERS) + "...";
    }

    public Reason reason() {
        return reason;
    }

    public String message() {
        return requireNonNull(getMessage());
    }
}
