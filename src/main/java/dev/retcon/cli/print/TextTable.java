package dev.retcon.cli.print;

import dev.retcon.output.Cells;
import dev.retcon.read.Listing;
import dev.retcon.read.RejectedRows;
import dev.retcon.read.View;
import dev.retcon.read.explain.Explanation;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.WCWidth;

/** Aligned columns for a terminal. Null is blank, an empty string is {@code ""}, and long text is cut short. */
final class TextTable {
    private static final int MAX_CHARACTERS = 80;
    private static final String GAP = "  ";

    private TextTable() {}

    static void print(Listing listing, PrintStream out) {
        if (listing.rows().isEmpty()) {
            return;
        }
        List<String> header = listing.columns().stream().map(Escapes::line).toList();
        int[] widths = header.stream().mapToInt(TextTable::width).toArray();
        for (Cells row : listing.rows()) {
            List<String> cells = cells(listing, row);
            Arrays.setAll(widths, i -> Math.max(widths[i], width(cells.get(i))));
        }
        out.print(line(header, widths));
        out.print(line(Arrays.stream(widths).mapToObj("-"::repeat).toList(), widths));
        listing.rows().forEach(row -> out.print(line(cells(listing, row), widths)));
    }

    private static List<String> cells(Listing listing, Cells row) {
        return listing.columns().stream()
                .map(column -> cell(listing.view(), row, column))
                .toList();
    }

    private static String cell(View view, Cells row, String column) {
        if (row.isNull(column)) {
            return "";
        }
        String text = row.get(column).text();
        boolean whole = row.get(column).isNumber()
                || (view == View.REJECTED && column.equals(RejectedRows.MESSAGE))
                || (view == View.EXPLANATION && column.equals(Explanation.OUTCOME));
        return text.isEmpty() ? "\"\"" : Escapes.line(whole ? text : Escapes.shortened(text, MAX_CHARACTERS));
    }

    private static String line(List<String> cells, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            line.append(cells.get(i))
                    .append(" ".repeat(widths[i] - width(cells.get(i))))
                    .append(GAP);
        }
        return line.toString().stripTrailing() + "\n";
    }

    private static int width(String text) {
        return text.codePoints().map(WCWidth::wcwidth).sum();
    }
}
