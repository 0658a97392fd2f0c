package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replays a {@code retract} output into a table, and checks the promises that only this style makes. */
final class RetractLog {
    private static final List<String> MARKS = List.of("_action", "_is_update", "_revision", "_recorded_at");
    private static final List<String> LINEAGE = List.of("_source", "_loaded_at");
    private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{6}Z");

    private final Settings settings;
    private final TableCopy table;
    private final List<String> bareColumns;
    private final Map<String, Long> revisions = new HashMap<>();
    private final Map<String, String> halfUpdated = new HashMap<>();
    private final Set<String> awaitingErase = new HashSet<>();
    private final Map<String, Long> erasedUpTo = new HashMap<>();

    RetractLog(Settings settings, TableCopy table) {
        this.settings = settings;
        this.table = table;
        bareColumns = new ArrayList<>(settings.key());
        bareColumns.addAll(settings.ownColumns());
        bareColumns.addAll(LINEAGE);
    }

    void apply(String key, ObjectNode value) {
        checkMarks(key, value);
        String action = value.path("_action").asText();
        boolean update = value.path("_is_update").asBoolean();
        ObjectNode row = value.remove(MARKS);
        String text = Json.write(row);
        String replaced = halfUpdated.remove(key);
        Promise.that(
                (replaced != null) == (update && action.equals("INSERT")),
                "an update is a DELETE and at once an INSERT, both with _is_update");
        checkNothingErased(key, text);
        switch (action) {
            case "INSERT" -> {
                Promise.that(table.put(key, row, text) == null, "an INSERT does not replace a row");
                Promise.that(!text.equals(replaced), "only what changed is written");
                Promise.that(
                        replaced == null || table.start(Json.parse(replaced)) == table.start(row),
                        "an update keeps the version's start");
            }
            case "DELETE" -> delete(key, row, text, update);
            case "ERASE" -> erase(key, row);
            case "PRUNE" -> prune(key, row);
            default -> Promise.that(false, "_action is INSERT, DELETE, ERASE or PRUNE");
        }
    }

    void checkComplete() {
        Promise.that(halfUpdated.isEmpty(), "the DELETE of an update is followed by its INSERT: " + halfUpdated);
        Promise.that(
                awaitingErase.isEmpty(), "a DELETE is bare only where an ERASE or a PRUNE follows: " + awaitingErase);
    }

    private void checkMarks(String key, ObjectNode value) {
        List<String> names = value.propertyStream().map(Map.Entry::getKey).toList();
        Promise.that(
                names.subList(Math.max(0, names.size() - MARKS.size()), names.size())
                        .equals(MARKS),
                "a record ends in " + MARKS);
        Promise.that(TIMESTAMP.matcher(value.path("_recorded_at").asText()).matches(), "timestamps have one form");
        JsonNode revision = value.path("_revision");
        Promise.that(
                revision.isIntegralNumber() && revision.asLong() < 1L << 53, "_revision is a whole number below 2^53");
        Long previous = revisions.put(key, revision.asLong());
        Promise.that(previous == null || previous < revision.asLong(), "_revision rises with each record of a key");
    }

    private void delete(String key, ObjectNode row, String text, boolean update) {
        String held = table.remove(key, table.start(row));
        if (!held.equals(text)) {
            // A rebuild that has turned lineage off no longer counts its columns as its own.
            ObjectNode bare = ((ObjectNode) Json.parse(held)).retain(bareColumns);
            if (!text.equals(Json.write(bare)) && !text.equals(Json.write(bare.remove(LINEAGE)))) {
                throw Promise.broken("a DELETE repeats its row, or after an erase its key and own columns", held);
            }
            awaitingErase.add(key);
        }
        if (update) {
            halfUpdated.put(key, held);
        }
    }

    private void erase(String key, ObjectNode row) {
        erasedUpTo.merge(key, timeOfNotice(key, row), Math::max);
    }

    private void prune(String key, ObjectNode row) {
        long time = timeOfNotice(key, row);
        Promise.that(table.isHistory(), "a log of current rows gets no PRUNE");
        Promise.that(
                table.firstStart(key).orElse(time) == time,
                "a PRUNE holds the start of the first version that remains");
    }

    private long timeOfNotice(String key, ObjectNode row) {
        String validTo = Objects.requireNonNullElse(settings.nameOf("valid_to"), "valid_to");
        Promise.that(row.hasNonNull(validTo), "an ERASE or a PRUNE holds its time as " + validTo);
        long time = settings.scale().step(row.path(validTo));
        row.remove(bareColumns).remove(validTo);
        Promise.that(row.isEmpty(), "an ERASE or a PRUNE holds no other columns");
        awaitingErase.remove(key);
        return time;
    }

    /** An erase of a date can leave the rest of its day standing. One that took changes dated ahead names their time, and later ones count. */
    private void checkNothingErased(String key, String row) {
        Long erased = erasedUpTo.get(key);
        Matcher note = Events.NOTE.matcher(row);
        if (erased != null && !settings.waits() && note.find()) {
            long said = Long.parseLong(note.group(1));
            Promise.that(
                    said > erased || (said == erased && settings.scale() == Scale.DATE),
                    "no erased value is written again");
        }
    }
}
