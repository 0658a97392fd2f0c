package dev.retcon.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.retcon.config.Table;
import dev.retcon.read.Listing;
import dev.retcon.read.View;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One page that needs no script and no other file: a history key by key, or any other listing as a table. */
final class HtmlPage {
    private HtmlPage() {}

    /** The template escapes all that it is given. Cards and rows are made as it reaches them. */
    static void print(Listing listing, PrintStream out) {
        Table table = listing.table();
        Map<String, Object> page = new HashMap<>(
                table != null && listing.view() == View.HISTORY
                        ? new HistoryPage(table, listing).parts()
                        : rows(listing));
        page.put("name", table == null ? "Records" : table.name());
        page.put("view", listing.view().name().toLowerCase(Locale.ROOT));
        page.put("notes", listing.notes());
        DefaultMustacheFactory templates = new DefaultMustacheFactory("dev/retcon/cli/print") {
            @Override
            public void encode(String value, Writer writer) {
                super.encode(Escapes.lines(value), writer);
            }
        };
        PrintWriter writer = new PrintWriter(out, false, UTF_8);
        templates.compile("page.mustache").execute(writer, page);
        writer.flush();
    }

    private static Map<String, Object> rows(Listing listing) {
        Iterable<List<Shown>> rows = () -> listing.rows().stream()
                .map(row -> row.get(listing.columns()).stream().map(Shown::of).toList())
                .iterator();
        return Map.of(
                "summary",
                Words.count(listing.rows().size(), "row"),
                "columns",
                listing.columns().stream().map(Shown::of).toList(),
                "rows",
                rows);
    }
}
