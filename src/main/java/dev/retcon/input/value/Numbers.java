package dev.retcon.input.value;

import dev.retcon.engine.model.Reason;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives numbers their one spelling: exact, and without an exponent or needless zeros. */
public final class Numbers {
    /** JSON's numbers, and what people write besides: {@code +5}, {@code 007}, {@code .5} and {@code 5.}. */
    private static final Pattern NUMERIC = Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");

    private Numbers() {}

    /** The number that a leaf is or spells; null for anything else, and for one past the limit. */
    public static @Nullable Leaf of(Leaf leaf) {
        if (!leaf.isText()) {
            return leaf.isNumber() ? leaf : null;
        }
        String text = leaf.text().strip();
        String plain = isNumeric(text) ? plain(text) : null;
        return plain == null ? null : Leaf.ofJson(plain);
    }

    public static boolean isNumeric(String text) {
        return NUMERIC.matcher(text).matches();
    }

    /** Null if that takes too many digits. The sizes are checked first, since a huge number is slow to read or write. */
    public static @Nullable String plain(String numeric) {
        if (numeric.length() > 2 * Limits.DIGITS) {
            return null;
        }
        try {
            BigDecimal number = new BigDecimal(numeric).stripTrailingZeros();
            long whole = Math.max(1, (long) number.precision() - number.scale());
            return whole + Math.max(0, number.scale()) > Limits.DIGITS ? null : number.toPlainString();
        } catch (NumberFormatException | ArithmeticException exponentOverflows) {
            return numeric.matches("[-+0.]++[eE].*") ? "0" : null;
        }
    }

    /** The value of a number, if it is whole and fits. */
    public static @Nullable Long toLong(Leaf number) {
        long small = number.smallWhole();
        try {
            return small != Leaf.NOT_SMALL ? small : Long.parseLong(number.text());
        } catch (NumberFormatException notALong) {
            return null;
        }
    }

    public static BadRecord tooLong(String field, String number) {
        String start = "field " + BadRecord.show(field);
        String problem = " has more than 1,000 digits when written out; send it as text";
        return new BadRecord(
                Reason.OVER_LIMIT, start + " is " + BadRecord.cut(number) + ", which" + problem, start + problem);
    }
}
