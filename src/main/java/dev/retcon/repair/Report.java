package dev.retcon.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.text.JsonText;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** What a repair says: a line of results for each difference, and messages. */
public final class Report {
    private final Consumer<String> results;
    private final Consumer<String> messages;
    private final Map<Difference.Kind, Long> counts = new ConcurrentHashMap<>();

    public Report(Consumer<String> results, Consumer<String> messages) {
        this.results = results;
        this.messages = messages;
    }

    public boolean foundDifferences() {
        return !counts.isEmpty();
    }

    /** How many have been listed so far. Any thread may ask. */
    public long differences() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    void list(Difference difference) {
        if (difference.kind() == Difference.Kind.ERASED) {
            return;
        }
        counts.merge(difference.kind(), 1L, Long::sum);
        Sighting row = difference.subject();
        String rowKey = new String(row.rowKey(), UTF_8);
        results.accept(difference.kind().name().toLowerCase(Locale.ROOT) + " " + row.topic() + " "
                + (row.key() == null ? JsonText.quote(rowKey) : rowKey));
    }

    void say(String message) {
        messages.accept(message);
    }

    String summary() {
        if (!foundDifferences()) {
            return "The outputs hold the rows that the state gives.";
        }
        return "Rows: " + counts.getOrDefault(Difference.Kind.MISSING, 0L) + " missing, "
                + counts.getOrDefault(Difference.Kind.STALE, 0L) + " stale, "
                + counts.getOrDefault(Difference.Kind.EXTRA, 0L) + " extra.";
    }
}
