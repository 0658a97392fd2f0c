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
    private final Format format;
    private final Consumer<String> results;
    private final Consumer<String> messages;
    private final Map<Difference.Kind, Long> counts = new ConcurrentHashMap<>();

    /** How results are printed. */
    public enum Format {
        TEXT,
        /** One object. Only a listing has this form. */
        JSON
    }

    public Report(Format format, Consumer<String> results, Consumer<String> messages) {
        this.format = format;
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

    /** A line of results that is no difference. Beside JSON, it is a message. */
    public void state(String result) {
        (format == Format.JSON ? messages : results).accept(result);
    }

    Format format() {
        return format;
    }

    void result(String line) {
        results.accept(line);
    }

    /** Counts the differences that these plans find, and makes a line of each. For one thread. */
    Consumer<Difference> lister(List<Plan> plans, Consumer<String> lines) {
        Map<String, RowCodec> codecs = new HashMap<>();
        for (Plan plan : plans) {
            for (Output output : plan.compared()) {
                codecs.put(output.topic(), RowCodec.of(plan.table(), output));
            }
        }
        return difference -> list(difference, codecs, lines);
    }

    private void list(Difference difference, Map<String, RowCodec> codecs, Consumer<String> lines) {
        if (difference.kind() == Difference.Kind.ERASED) {
            return;
        }
        counts.merge(difference.kind(), 1L, Long::sum);
        Sighting row = difference.subject();
        Cells rowKey = row.key() == null
                ? null
                : Objects.requireNonNull(codecs.get(row.topic())).read(row.rowKey());
        String kind = difference.kind().name().toLowerCase(Locale.ROOT);
        String key = rowKey == null ? JsonText.quote(new String(row.rowKey(), UTF_8)) : rowKey.toString();
        lines.accept(
                format == Format.JSON
                        ? "{\"kind\":\"" + kind + "\",\"topic\":" + JsonText.quote(row.topic()) + ",\"key\":" + key
                                + "}"
                        : kind + " " + row.topic() + " " + key);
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
