package dev.retcon.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one output topic record by record, as a consumer would, and throws {@link AssertionError} at the first record
 * that breaks a promise of the outputs. It knows the table's settings, but nothing of the inputs.
 */
public final class OutputChecker {
    private final Settings settings;
    private final List<String> kafkaKey;
    private final TableCopy table;
    private final @Nullable RetractLog log;
    private final Map<String, Integer> partitions = new HashMap<>();
    private long records;

    private OutputChecker(Settings settings, boolean history, boolean retract) {
        this.settings = settings;
        kafkaKey = new ArrayList<>(settings.key());
        if (history && !retract) {
            kafkaKey.add(settings.validFrom());
        }
        table = new TableCopy(settings, history);
        log = retract ? new RetractLog(settings, table) : null;
    }

    /** For an output with these settings: {@code history} or {@code current}, {@code upsert} or {@code retract}. */
    public static OutputChecker of(Settings settings, String rows, String style) {
        return new OutputChecker(settings, rows.equals("history"), style.equals("retract"));
    }

    /** For a table whose {@code valid_to} has been edited, so that a row may have been written under either setting. */
    public void allowEitherValidTo() {
        table.allowEitherValidTo();
    }

    public void accept(int partition, byte[] key, byte @Nullable [] value) {
        String keyText = new String(key, UTF_8);
        String valueText = value == null ? null : new String(value, UTF_8);
        try {
            check(partition, keyText, valueText);
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "; in record " + records + ": " + keyText + " " + valueText, e);
        }
        records++;
    }

    /** Checks what can only be known at the end of a transaction: no update and no erase is left half done. */
    public void checkComplete() {
        if (log != null) {
            log.checkComplete();
        }
    }

    /** The table that the records so far replay to, sorted as {@link Model} sorts. */
    public List<String> rows() {
        return table.rows();
    }

    public long records() {
        return records;
    }

    private void check(int partition, String keyText, @Nullable String valueText) {
        JsonNode key = Json.parse(keyText);
        String entity = Json.write(pick(key, settings.key()));
        Promise.that(keyText.equals(Json.write(pick(key, kafkaKey))), "the Kafka key is compact JSON of " + kafkaKey);
        Promise.that(
                partitions.computeIfAbsent(entity, unused -> partition) == partition,
                "all records of one key go to one partition");
        if (valueText == null) {
            Promise.that(log == null, "a retract log has no tombstones");
            table.remove(entity, table.start(key));
            return;
        }
        ObjectNode value = (ObjectNode) Json.parse(valueText);
        Promise.that(pick(value, kafkaKey).equals(key), "the Kafka key agrees with the row");
        if (log != null) {
            log.apply(entity, value);
        } else {
            Promise.that(!valueText.equals(table.put(entity, value, valueText)), "only what changed is written");
        }
    }

    private static ObjectNode pick(JsonNode row, List<String> columns) {
        ObjectNode picked = Json.object();
        columns.forEach(column -> picked.set(column, row.get(column)));
        return picked;
    }
}
