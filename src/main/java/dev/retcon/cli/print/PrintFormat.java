package dev.retcon.cli.print;

import dev.retcon.read.Listing;
import java.io.PrintStream;

/** The ways to print a listing. */
public enum PrintFormat {
    TABLE,
    JSONL,
    CSV,
    HTML;

    public void print(Listing listing, PrintStream out) {
        switch (this) {
            case TABLE -> TextTable.print(listing, out);
            case JSONL -> listing.rows().forEach(row -> out.print(Escapes.commands(row.toString()) + "\n"));
            case CSV -> CsvTable.print(listing, out);
            case HTML -> HtmlPage.print(listing, out);
        }
        out.flush();
    }
}
