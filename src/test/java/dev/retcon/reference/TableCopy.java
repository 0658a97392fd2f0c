package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A consumer's copy of a table, in which no two versions of a key may overlap at any moment. */
final class TableCopy {
    private final Settings settings;
    private final boolean history;
    private final Map<String, TreeMap<Long, Held>> rowsByKey = new HashMap<>();
    private boolean eitherValidTo;

    /** All rows, until one changes. */
    private @Nullable List<String> sorted;

    /** A row, and the first step that it no longer covers. */
    private record Held(String row, long end) {}

    TableCopy(Settings settings, boolean history) {
        this.settings = settings;
        this.history = history;
    }

    /** That goes for the rows that it holds too, since one that reads the same under both settings is not written again. */
    void allowEitherValidTo() {
        if (!eitherValidTo) {
            eitherValidTo = true;
            rowsByKey
                    .values()
                    .forEach(rows ->
                            rows.replaceAll((start, held) -> new Held(held.row(), end(Json.parse(held.row()), start))));
        }
    }

    /** Where a row, or a Kafka key, stands among the rows of its key. */
    long start(JsonNode row) {
        return history ? settings.scale().step(row.path(settings.validFrom())) : 0;
    }

    /** Returns the row that was there. */
    @Nullable
    String put(String key, JsonNode row, String text) {
        TreeMap<Long, Held> rows = rowsByKey.computeIfAbsent(key, unused -> new TreeMap<>());
        long start = start(row);
        Held held = new Held(text, end(row, start));
        Promise.that(held.end() > start, "no version has length zero");
        Map.Entry<Long, Held> earlier = rows.lowerEntry(start);
        if (earlier != null && earlier.getValue().end() > start) {
            throw Promise.broken("versions never overlap", earlier.getValue().row());
        }
        Map.Entry<Long, Held> later = rows.higherEntry(start);
        if (later != null && later.getKey() < held.end()) {
            throw Promise.broken("versions never overlap", later.getValue().row());
        }
        sorted = null;
        Held old = rows.put(start, held);
        return old == null ? null : old.row();
    }

    String remove(String key, long start) {
        sorted = null;
        Held old = rowsByKey.getOrDefault(key, new TreeMap<>()).remove(start);
        if (old == null) {
            throw Promise.broken("only a row that was written is taken back", "nothing");
        }
        return old.row();
    }

    boolean isHistory() {
        return history;
    }

    Optional<Long> firstStart(String key) {
        return rowsByKey.getOrDefault(key, new TreeMap<>()).keySet().stream().findFirst();
    }

    List<String> rows() {
        if (sorted == null) {
            sorted = rowsByKey.values().stream()
                    .flatMap(rows -> rows.values().stream())
                    .map(Held::row)
                    .sorted()
                    .toList();
        }
        return sorted;
    }

    private long end(JsonNode row, long start) {
        String isCurrent = settings.nameOf("is_current");
        String validTo = settings.nameOf("valid_to");
        if (!history || (isCurrent != null && row.path(isCurrent).asBoolean())) {
            return Long.MAX_VALUE;
        }
        if (validTo == null) {
            return start + 1;
        }
        if (row.path(validTo).isNull()) {
            return Long.MAX_VALUE;
        }
        long end = settings.scale().step(row.path(validTo));
        return eitherValidTo ? Math.max(start + 1, end) : end + (settings.lastSeen() ? 1 : 0);
    }
}
