package dev.retcon.input.value;

import static java.util.Objects.requireNonNullElse;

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

    /** A log file such as {@code mysql-bin.000042}, and any offsets in it. A time has no two letters in a row. */
    private static final Pattern FILE_AND_OFFSETS =
            Pattern.compile("(?=[^:]*\\.)(?=[^:]*?[A-Za-z]{2})[\\w./-]++(?::\\d++){0,3}");

    /** The digits past the usual width, which is six for a file's number and one for an offset. */
    private static final Pattern EXTRA_DIGITS = Pattern.compile("\\.[1-9]\\d{5}(\\d++)(?=:|$)|:[1-9](\\d++)");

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
                : new Ordinal.Text(sortingByNumbers(text));
    }

    /**
     * Spells a position in a log file so that it sorts by its numbers: each gets a tilde in front for each extra digit.
     * Other numbers keep their spelling, and a tilde follows all digits. So no change falls behind an older one that an
     * earlier release stored as it came.
     */
    private static String sortingByNumbers(String text) {
        Matcher extra = EXTRA_DIGITS.matcher(text);
        if (!extra.find() || !FILE_AND_OFFSETS.matcher(text).matches()) {
            return text;
        }
        return extra.replaceAll(number -> {
            int digits = requireNonNullElse(number.group(1), number.group(2)).length();
            return number.group().charAt(0)
                    + "~".repeat(digits)
                    + number.group().substring(1);
        });
    }

    private static Ordinal numeric(BigInteger value) {
        return new Ordinal.Numeric(new BigDecimal(value));
    }
}
