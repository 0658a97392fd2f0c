package dev.retcon.mend.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.engine.text.JsonText;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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

    /** A line of results that is no difference. */
    public void state(String result) {
        results.accept(result);
    }

    /** Lists the differences that these plans find. For one thread. */
    Consumer<Difference> lister(List<Plan> plans) {
        Map<String, RowCodec> codecs = new HashMap<>();
        for (Plan plan : plans) {
            for (Output output : plan.compared()) {
                codecs.put(output.topic(), RowCodec.of(plan.table(), output));
            }
        }
        return difference -> list(difference, codecs);
    }

    private void list(Difference difference, Map<String, RowCodec> codecs) {
        if (difference.kind() == Difference.Kind.ERASED) {
            return;
        }
        counts.merge(difference.kind(), 1L, Long::sum);
        Sighting row = difference.subject();
        Cells rowKey = row.key() == null
                ? null
                : Objects.requireNonNull(codecs.get(row.topic())).read(row.rowKey());
        results.accept(difference.kind().name().toLowerCase(Locale.ROOT) + " " + row.topic() + " "
                + (rowKey == null ? JsonText.quote(new String(row.rowKey(), UTF_8)) : rowKey));
    }

    public void say(String message) {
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
