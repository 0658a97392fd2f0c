package dev.retcon.cli.print;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.output.Cells;
import dev.retcon.read.Listing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The cards of a history's first keys, for {@code page.mustache}. The other keys are only counted. */
final class HistoryPage {
    private static final int MOST_KEYS = 300;

    private final Table table;
    private final Listing listing;
    private final Map<List<Literal>, List<Cells>> versions = new LinkedHashMap<>();
    private final Map<List<Literal>, List<Cells>> logs = new HashMap<>();
    private long keys;
    private boolean isCut;

    HistoryPage(Table table, Listing listing) {
        this.table = table;
        this.listing = listing;
        List<Literal> last = List.of();
        for (Cells row : listing.rows()) {
            List<Literal> key = row.get(table.key());
            keys += key.equals(last) ? 0 : 1;
            last = key;
            if (admits(key)) {
                versions.computeIfAbsent(key, first -> new ArrayList<>()).add(row);
            }
        }
        for (Cells record : listing.log()) {
            List<Literal> key = record.get(table.key());
            if (admits(key)) {
                // A key that has lost all its versions has a story too.
                versions.putIfAbsent(key, List.of());
                logs.computeIfAbsent(key, first -> new ArrayList<>()).add(record);
            }
        }
    }

    Map<String, Object> parts() {
        List<KeyCard> cards = new ArrayList<>();
        int corrections = 0;
        for (Map.Entry<List<Literal>, List<Cells>> key : versions.entrySet()) {
            List<Correction> found = CorrectionFinder.find(table, logs.getOrDefault(key.getKey(), List.of()));
            corrections += found.size();
            if (!found.isEmpty() || !key.getValue().isEmpty()) {
                cards.add(new KeyCard(table, listing.columns(), key.getKey(), key.getValue(), found));
            }
        }
        String summary =
                Words.count(keys, "key") + ", " + Words.count(listing.rows().size(), "version")
                        + (listing.log().isEmpty() || isCut ? "" : ", " + Words.count(corrections, "correction"))
                        + (table.timeType() == TimeType.TIMESTAMP ? ". Times are UTC" : "");
        List<String> cut = isCut
                ? List.of("This page lists only the first " + MOST_KEYS + " keys. Choose another with --key VALUE,"
                        + " or get them all with --format csv.")
                : List.of();
        return Map.of("summary", summary, "history", true, "cut", cut, "cards", cards);
    }

    private boolean admits(List<Literal> key) {
        boolean fits = versions.size() < MOST_KEYS || versions.containsKey(key);
        isCut |= !fits;
        return fits;
    }
}
