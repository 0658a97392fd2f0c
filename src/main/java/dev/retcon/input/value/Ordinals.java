package dev.retcon.input.value;

import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Reason;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values of {@code sequence}. */
public final class Ordinals {
    /** A position in PostgreSQL's log, as the database prints it: the upper and the lower 32 bits. */
    private static final Pattern LOG_POSITION = Pattern.compile("(\\p{XDigit}{1,8})/(\\p{XDigit}{1,8})");

    private static final Pattern HEX = Pattern.compile("(?:0[xX])?(\\p{XDigit}{1,200})");

    private Ordinals() {}

    public static Ordinal of(@Nullable Node node, String field) {
        if (node == null || node instanceof Node.Null) {
            return Ordinal.MISSING;
        }
        Leaf leaf = Node.scalar(node);
        if (leaf == null) {
            throw BadRecord.inField(Reason.BAD_VALUE, field, node, "but sequence takes a number or text");
        }
        Leaf number = Numbers.of(leaf);
        if (number == null) {
            return ofText(leaf.text());
        }
        long small = number.smallWhole();
        return new Ordinal.Numeric(small != Leaf.NOT_SMALL ? BigDecimal.valueOf(small) : new BigDecimal(number.text()));
    }

    /** For {@code as: hex}, where {@code 10} and {@code 1e5} are hexadecimal too. */
    public static Ordinal hex(@Nullable Node node, String field) {
        if (Node.isBlank(node)) {
            return Ordinal.MISSING;
        }
        Leaf leaf = Node.scalar(node);
        String text = leaf == null ? "" : leaf.text().strip();
        Matcher hex = HEX.matcher(text);
        Ordinal ordinal = hex.matches() ? numeric(new BigInteger(hex.group(1), 16)) : ofText(text);
        if (!(ordinal instanceof Ordinal.Numeric)) {
            throw BadRecord.inField(
                    Reason.BAD_VALUE, field, node, "but sequence reads it as: hex, which takes only 0 to 9 and A to F");
        }
        return ordinal;
    }

    private static Ordinal ofText(String text) {
        Matcher halves = LOG_POSITION.matcher(text);
        return halves.matches()
                ? numeric(new BigInteger(halves.group(1), 16).shiftLeft(32).add(new BigInteger(halves.group(2), 16)))
                : new Ordinal.Text(text);
    }

    private static Ordinal numeric(BigInteger value) {
        return new Ordinal.Numeric(new BigDecimal(value));
    }
}
