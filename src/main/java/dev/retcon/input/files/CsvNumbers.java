package dev.retcon.input.files;

import dev.retcon.engine.model.Reason;
import dev.retcon.engine.text.JsonText;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns numbers as spreadsheets write them into plain ones. Most can be read in one way only, such as {@code 12,50} and
 * {@code 1,234.5}. Those show the decimal mark of their column, or failing that of the file, which settles {@code 1,234}.
 */
final class CsvNumbers {
    private static final int LONGEST = 1500;

    private enum Mark {
        POINT("\\.", ","),
        COMMA(",", "\\.");

        private final Pattern number;

        Mark(String decimal, String other) {
            // Groups of two are India's.
            String group = "[" + other + " '\u2019\u00A0\u202F\u2009]";
            String grouped = "[1-9]\\d{0,2}(?:" + group + "\\d{3})++|[1-9]\\d?(?:" + other + "\\d\\d(?!\\d))++" + other
                    + "\\d{3}";
            this.number =
                    Pattern.compile("([-+\u2212]?)(" + grouped + "|\\d*+)(?:" + decimal + "(\\d++))?([eE][-+]?\\d++)?");
        }

        @Nullable
        String read(String cell) {
            Matcher parts = number.matcher(cell);
            if (!parts.matches() || (parts.group(2).isEmpty() && parts.group(3) == null)) {
                return null;
            }
            return (parts.group(1).isEmpty() || parts.group(1).equals("+") ? "" : "-")
                    + (parts.group(2).isEmpty()
                            ? "0"
                            : NOT_A_DIGIT.matcher(parts.group(2)).replaceAll(""))
                    + (parts.group(3) == null ? "" : "." + parts.group(3))
                    + (parts.group(4) == null ? "" : parts.group(4));
        }
    }

    private static final Pattern NOT_A_DIGIT = Pattern.compile("\\D");

    private final char separator;
    private final Map<String, Set<Mark>> shownByColumn = new HashMap<>();
    private final Set<Mark> shownByFile = EnumSet.noneOf(Mark.class);

    CsvNumbers(char separator) {
        this.separator = separator;
    }

    /** Notes the mark that a cell shows. Returns its plain form, or null if it has two. No number comes back as it is. */
    @Nullable
    String learn(String column, String cell) {
        if (cell.length() > LONGEST || cell.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return cell;
        }
        String byPoint = Mark.POINT.read(cell.strip());
        String byComma = Mark.COMMA.read(cell.strip());
        if (byPoint != null && byComma != null) {
            return byPoint.equals(byComma) ? byPoint : null;
        }
        if (byPoint == null && byComma == null) {
            return cell;
        }
        Mark mark = byPoint == null ? Mark.COMMA : Mark.POINT;
        shownByColumn
                .computeIfAbsent(column, unused -> EnumSet.noneOf(Mark.class))
                .add(mark);
        shownByFile.add(mark);
        return byPoint == null ? byComma : byPoint;
    }

    /**
     * An unsettled {@code 1,234} comes back as it is. The decoder refuses it, but only where the cell counts: not in a
     * delete, say. It would take an unsettled {@code 1.234}, so that is refused here.
     */
    String plain(String column, String cell) throws BadRow {
        String plain = learn(column, cell);
        if (plain == null) {
            Mark mark = settle(shownByColumn.getOrDefault(column, shownByFile), cell.indexOf('.') >= 0);
            plain = mark == null ? null : mark.read(cell.strip());
        }
        if (plain == null && cell.indexOf(',') >= 0) {
            return cell;
        }
        if (plain == null) {
            throw new BadRow(
                    Reason.BAD_VALUE,
                    "field " + JsonText.quote(column) + " is " + cell.strip()
                            + ", and the file does not settle whether that is "
                            + Mark.POINT.read(cell.strip()) + " or " + Mark.COMMA.read(cell.strip())
                            + "; save numbers with a decimal point, commas between cells and no thousands separators");
        }
        return plain;
    }

    private @Nullable Mark settle(Set<Mark> shown, boolean hasPoint) {
        if (hasPoint && separator == ',') {
            // 1.234 is a plain number here. A stray "12,50" casts doubt on that, but cannot make it a thousand.
            return shown.equals(Set.of(Mark.COMMA)) ? null : Mark.POINT;
        }
        if (hasPoint && separator != ';' && shown.isEmpty()) {
            return Mark.POINT;
        }
        return shown.size() == 1 ? shown.iterator().next() : null;
    }
}
