package dev.retcon.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import dev.retcon.read.Listing;
import dev.retcon.read.RejectedRows;
import dev.retcon.read.View;
import dev.retcon.read.explain.Explanation;
import java.io.PrintStream;
import java.util.ArrayList;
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
        out.writeBytes(line(header, widths));
        out.writeBytes(line(Arrays.stream(widths).mapToObj("-"::repeat).toList(), widths));
        listing.rows().forEach(row -> out.writeBytes(line(cells(listing, row), widths)));
    }

    private static List<String> cells(Listing listing, Cells row) {
        List<String> cells = new ArrayList<>(listing.columns().size());
        listing.columns().forEach(column -> cells.add(cell(listing.view(), column, row.get(column))));
        return cells;
    }

    private static String cell(View view, String column, Literal value) {
        if (value.equals(Cells.NULL)) {
            return "";
        }
        String text = value.text();
        boolean whole = value.isNumber()
                || (view == View.REJECTED && column.equals(RejectedRows.MESSAGE))
                || (view == View.EXPLANATION && column.equals(Explanation.OUTCOME));
        return text.isEmpty() ? "\"\"" : Escapes.line(whole ? text : Escapes.shortened(text, MAX_CHARACTERS));
    }

    private static byte[] line(List<String> cells, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            line.append(cells.get(i))
                    .append(" ".repeat(widths[i] - width(cells.get(i))))
                    .append(GAP);
        }
        return (line.toString().stripTrailing() + "\n").getBytes(UTF_8);
    }

    private static int width(String text) {
        return Escapes.isPlainAscii(text)
                ? text.length()
                : text.codePoints().map(WCWidth::wcwidth).sum();
    }
}
