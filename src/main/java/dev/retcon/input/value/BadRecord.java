package dev.retcon.input.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.retcon.engine.model.Reason;
import dev.retcon.engine.text.JsonText;
import org.jspecify.annotations.Nullable;

/** Ends the reading of one record or element, and becomes its rejection. Its message is always one short line. */
public final class BadRecord extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_CHARACTERS = 80;

    private final Reason reason;

    private final String discreet;

    /** For a message that quotes none of the record's values. */
    public BadRecord(Reason reason, String message) {
        this(reason, message, message);
    }

    /** @param discreet the message without the values that it quotes */
    public BadRecord(Reason reason, String message, String discreet) {
        super(message, null, false, false);
        this.reason = reason;
        this.discreet = discreet;
    }

    /** @param problem continues the sentence that says what the field holds */
    public static BadRecord inField(Reason reason, String field, @Nullable Node found, String problem) {
        String start = "field " + show(field) + " is ";
        return new BadRecord(
                reason,
                start + show(found) + ", " + problem,
                start + (Node.isBlank(found) ? show(found) : "a value that is not shown") + ", " + problem);
    }

    /** For an event whose field keeps its format from reading it. */
    public static BadRecord unsupported(Fields event, String field, String problem) {
        return inField(Reason.UNSUPPORTED, field, event.get(field), problem);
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

    /** For a table that hashes values. A broken record can hold one in any field. */
    public String discreetMessage() {
        return discreet;
    }

    public String message() {
        return requireNonNull(getMessage());
    }
}
