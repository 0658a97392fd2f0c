package dev.retcon.init;

import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Numbers;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether the values of one field are numbers that a numeric column would read, and keep without loss. */
final class NumberSample {
    private static final Pattern WITH_POINT =
            Pattern.compile("-?(0|[1-9]\\d{0,17}|[1-9]\\d{0,2}(,\\d{3}){1,5})(\\.\\d{1,40})?");
    private static final Pattern WITH_COMMA =
            Pattern.compile("-?(0|[1-9]\\d{0,17}|[1-9]\\d{0,2}(\\.\\d{3}){1,5})(,\\d{1,40})?");

    /** A CSV file is read only a little ahead, so a later number cannot settle what an early {@code 1,234} means. */
    private static final int READ_AHEAD = 100;

    private boolean byPoint = true;
    private boolean byComma = true;
    private boolean hasPoint;
    private boolean hasComma;
    private boolean tooLarge;
    private boolean ambiguous;
    private boolean settled;
    private long values;

    /** @param separator that of a CSV file, or null for any other */
    void see(Leaf value, @Nullable Character separator) {
        if (!isNumeric()) {
            return;
        }
        values++;
        String text = value.text();
        boolean comma = text.indexOf(',') >= 0;
        boolean point = text.indexOf('.') >= 0;
        hasComma |= comma;
        hasPoint |= point;
        if (value.isNumber()) {
            byComma &= !point;
            tooLarge |= !point && Numbers.toLong(value) == null;
            return;
        }
        boolean fitsPoint = WITH_POINT.matcher(text).matches() && (separator != null || !comma);
        boolean fitsComma =
                (comma || point) ? separator != null && WITH_COMMA.matcher(text).matches() : fitsPoint;
        if (fitsPoint != fitsComma) {
            settled |= !ambiguous || values <= READ_AHEAD;
        } else if (comma || (point && separator != null)) {
            // Between commas, 1.234 is never a thousand.
            fitsComma &= comma || !Character.valueOf(',').equals(separator);
            ambiguous |= comma || Character.valueOf(';').equals(separator);
        }
        byPoint &= fitsPoint;
        byComma &= fitsComma;
    }

    boolean fitsDecimal() {
        return isNumeric() && (settled || !ambiguous);
    }

    boolean fitsLong() {
        return fitsDecimal() && !tooLarge && (byPoint ? !hasPoint : !hasComma);
    }

    private boolean isNumeric() {
        return byPoint || byComma;
    }
}
