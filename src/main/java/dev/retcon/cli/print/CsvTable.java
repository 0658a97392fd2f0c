package dev.retcon.cli.print;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.retcon.output.Cells;
import dev.retcon.read.Listing;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header. Null is an empty cell, and an empty string a quoted one. */
public final class CsvTable {
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+@＝＋＠－-]");

    private static final Pattern NUMBER = Pattern.compile("-\\d+(\\.\\d+)?");

    /**
     * A spreadsheet that splits at semicolons or tabs heeds no quote after a comma, so for it a cell starts after each of
     * those and after each line break.
     */
    private static final Pattern INNER_FORMULA = Pattern.compile("(?<=[;\\t\\n])(?=[ \"]*+[=+@＝＋＠－-])");

    private static final QuoteStrategy QUOTES = new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int column) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int column, String value) {
            return value.contains(";") || value.contains("\t");
        }
    };

    private CsvTable() {}

    static void print(Listing listing, PrintStream out) {
        print(listing, out, CsvTable::asText);
    }

    /** For a bulk load, which needs each value as it is. */
    public static void printRaw(Listing listing, PrintStream out) {
        print(listing, out, text -> text);
    }

    private static void print(Listing listing, PrintStream out, UnaryOperator<String> spelling) {
        if (listing.columns().isEmpty()) {
            return;
        }
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QUOTES)
                .build(out);
        csv.writeRecord(listing.columns().stream().map(spelling).toList());
        for (Cells row : listing.rows()) {
            csv.writeRecord(listing.columns().stream()
                    .map(column -> cell(row, column, spelling))
                    .toList());
        }
        try {
            csv.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable String cell(Cells row, String column, UnaryOperator<String> spelling) {
        return row.isNull(column) ? null : spelling.apply(row.get(column).text());
    }

    /** A spreadsheet takes what follows an apostrophe as text. */
    private static String asText(String text) {
        String inert = INNER_FORMULA.matcher(Escapes.commands(text)).replaceAll("'");
        return FORMULA.matcher(text).lookingAt() && !NUMBER.matcher(text).matches() ? "'" + inert : inert;
    }
}
