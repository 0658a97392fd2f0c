package dev.retcon.cli.print;

import dev.retcon.cli.view.Listing;
import dev.retcon.output.JsonObjects;
import java.io.PrintStream;

/** The ways to print a listing. */
public enum Format {
    TABLE,
    JSONL,
    CSV,
    HTML;

    public void print(Listing listing, PrintStream out) {
        switch (this) {
            case TABLE -> TextTable.print(listing, out);
            case JSONL ->
                listing.rows().forEach(row -> out.print(Escapes.commands(JsonObjects.object(row.json())) + "\n"));
            case CSV -> CsvTable.print(listing, out);
            case HTML -> HtmlPage.print(listing, out);
        }
        out.flush();
    }
}
