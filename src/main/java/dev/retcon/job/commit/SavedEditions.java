package dev.retcon.job.commit;

import dev.retcon.config.Job;
import dev.retcon.job.settings.Editions;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.state.Documents;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * What a checkpoint of the timelines keeps of the settings. Each subtask stores one as a JSON document in union state.
 *
 * @param tables also those that the job file no longer has
 * @param repair the id of the last {@link RepairNote} that has been taken over; empty if there was none
 */
public record SavedEditions(Map<String, Editions> tables, String repair) {
    public static final SavedEditions NONE = new SavedEditions(Map.of(), "");

    /** What the parts of all subtasks say together. */
    public static SavedEditions join(Iterable<byte[]> parts) {
        Map<String, Editions> tables = new HashMap<>();
        String repair = "";
        for (byte[] json : parts) {
            SavedEditions part = Documents.read(json, SavedEditions.class);
            part.tables.forEach((table, own) -> tables.merge(table, own, Editions::and));
            repair = part.repair;
        }
        return new SavedEditions(tables, repair);
    }

    /** @param listed by table, the settings in the job file that a start has */
    public SavedEditions editedTo(Map<String, RecordedTable> listed) {
        Map<String, Editions> edited = new HashMap<>(tables);
        listed.forEach((table, now) -> edited.put(
                table, tables.getOrDefault(table, Editions.first(now)).editedTo(table, now)));
        return new SavedEditions(edited, repair);
    }

    /** Without the earlier editions of the tables whose keys have all been swept. */
    public SavedEditions settled(Predicate<String> isSwept) {
        Map<String, Editions> rest = new HashMap<>(tables);
        rest.replaceAll((table, own) -> isSwept.test(table) ? own.inLineWith(own.settings()) : own);
        return new SavedEditions(rest, repair);
    }

    /** Of a table that is known to have some. */
    public Editions of(String table) {
        return Objects.requireNonNull(tables.get(table));
    }

    /**
     * What a rebuilt state may record of a table, since that state has no editions. The rebuild's repair brings the tables
     * of the job file in line, and must know which outputs are only partly filled. Any other table that is in mid-sweep
     * needs a repair when it returns.
     */
    public RecordedTable withOutputsInStep(Job job, String table, RecordedTable recorded) {
        if (!job.rules().containsKey(table)
                && tables.containsKey(table)
                && !of(table).earlier().isEmpty()) {
            return recorded.withoutOutputs();
        }
        Map<String, RecordedTable.RecordedOutput> filled = new HashMap<>(recorded.outputs());
        filled.keySet().removeIf(topic -> isFilling(table, topic));
        return recorded.withOutputs(filled);
    }

    /** Whether the table has rows that this output has yet to get. */
    public boolean isFilling(String table, String topic) {
        return tables.containsKey(table) && of(table).isFilling(topic);
    }
}
