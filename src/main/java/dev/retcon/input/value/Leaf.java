package dev.retcon.input.value;

import dev.retcon.engine.model.Literal;

/** Text, a number or a boolean, already spelled as a row writes it. Most go from record to state untouched. */
public record Leaf(Literal literal) implements Node {
    public static final Leaf TRUE = ofJson("true");
    public static final Leaf FALSE = ofJson("false");

    /** What {@link #smallWhole} gives for any other value. */
    static final long NOT_SMALL = Long.MIN_VALUE;

    private static final int SMALL_DIGITS = 18;

    public static Leaf ofJson(String json) {
        return new Leaf(Literal.ofJson(json));
    }

    public static Leaf ofText(String text) {
        return new Leaf(Literal.ofText(text));
    }

    public boolean isText() {
        return literal.isText();
    }

    public boolean isNumber() {
        return literal.isNumber();
    }

    public boolean isEmptyText() {
        return isText() && literal.json().length == 2;
    }

    boolean isBlank() {
        if (!isText()) {
            return false;
        }
        byte first = literal.json()[1];
        boolean startsVisibly = first > '"' && first != '\\';
        return !startsVisibly && text().isBlank();
    }

    /** The text without quotes and escapes; for any other value, its JSON. */
    public String text() {
        return literal.text();
    }

    /** The value of a whole number that is not negative and has at most 18 digits: nearly every time and sequence. */
    long smallWhole() {
        byte[] json = literal.json();
        if (json.length > SMALL_DIGITS) {
            return NOT_SMALL;
        }
        long value = 0;
        for (byte digit : json) {
            if (digit < '0' || digit > '9') {
                return NOT_SMALL;
            }
            value = value * 10 + (digit - '0');
        }
        return value;
    }
}
