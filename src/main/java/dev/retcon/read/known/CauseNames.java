package dev.retcon.read.known;

import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.Undo;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the names of files into causes, as far as the receipts of {@code load} tell them. */
public final class CauseNames {
    private static final Pattern PLACE = Pattern.compile("(\\w+) (.+/\\d+)/(\\d{1,18})");

    /** By {@code topic/partition}, and then by the first offset. */
    private final Map<String, NavigableMap<Long, Run>> runs = new HashMap<>();

    /** The files that each undo has taken back, by its id. */
    private final Map<String, String> undone = new HashMap<>();

    private record Run(long last, Receipt receipt) {}

    public CauseNames(OrderHistory orders) {
        Map<String, String> files = new HashMap<>();
        for (Receipt receipt : orders.receipts()) {
            files.put(receipt.name(), receipt.file());
            receipt.spans().forEach(span -> index(span, receipt));
        }
        for (Undo undo : orders.undos()) {
            List<String> names = undo.files().stream()
                    .map(files::get)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            if (!names.isEmpty()) {
                undone.put(undo.id(), String.join(", ", names));
            }
        }
    }

    /** @param writtenAt in epoch milliseconds. A file that was loaded later has that offset in a topic that was made anew */
    public String named(String cause, long writtenAt) {
        Matcher place = PLACE.matcher(cause);
        if (!place.matches()) {
            String files = undone.get(cause.substring(cause.indexOf(' ') + 1));
            return files == null ? cause : cause + " of " + files;
        }
        long offset = Long.parseLong(place.group(3));
        Map.Entry<Long, Run> run = runs.getOrDefault(place.group(2), Collections.emptyNavigableMap())
                .floorEntry(offset);
        return run != null
                        && offset <= run.getValue().last()
                        && run.getValue().receipt().at() <= writtenAt
                ? place.group(1) + " " + run.getValue().receipt().file()
                : cause;
    }

    private void index(Span span, Receipt receipt) {
        NavigableMap<Long, Run> partition =
                runs.computeIfAbsent(span.topic() + "/" + span.partition(), first -> new TreeMap<>());
        for (int i = 0; i < span.runs().length; i += 2) {
            partition.put(span.runs()[i], new Run(span.runs()[i + 1], receipt));
        }
    }
}
