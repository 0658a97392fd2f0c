package dev.retcon.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.output.Cells;
import dev.retcon.read.Listing;
import dev.retcon.read.View;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** One page that needs no script and no other file: a history key by key, or any other listing as a table. */
final class HtmlPage {
    private HtmlPage() {}

    /** The template escapes all that it is given. Cards and rows are made as it reaches them. */
    static void print(Listing listing, PrintStream out) {
        Table table = listing.table();
        Map<String, Object> page = new HashMap<>(
                table != null && listing.view() == View.HISTORY ? history(table, listing) : rows(listing));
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

    private static Map<String, Object> history(Table table, Listing listing) {
        Map<List<Literal>, List<Cells>> versions = byKey(table, listing.rows());
        String summary = Words.count(versions.size(), "key") + ", "
                + Words.count(listing.rows().size(), "version");
        Map<List<Literal>, List<Correction>> corrections = new HashMap<>();
        byKey(table, listing.log()).forEach((key, log) -> {
            List<Correction> found = CorrectionFinder.find(table, log);
            // A key that has lost all its versions has a story too.
            if (!found.isEmpty()) {
                corrections.put(key, found);
                versions.putIfAbsent(key, List.of());
            }
        });
        if (!listing.log().isEmpty()) {
            summary += ", "
                    + Words.count(
                            corrections.values().stream().mapToInt(List::size).sum(), "correction");
        }
        Iterable<KeyCard> cards = () -> versions.keySet().stream()
                .map(key -> new KeyCard(
                        table,
                        listing.columns(),
                        key,
                        versions.getOrDefault(key, List.of()),
                        corrections.getOrDefault(key, List.of())))
                .iterator();
        return Map.of(
                "summary",
                summary + (table.timeType() == TimeType.TIMESTAMP ? ". Times are UTC" : ""),
                "history",
                true,
                "cards",
                cards);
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

    private static Map<List<Literal>, List<Cells>> byKey(Table table, List<Cells> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(row -> row.get(table.key()), LinkedHashMap::new, Collectors.toList()));
    }
}
