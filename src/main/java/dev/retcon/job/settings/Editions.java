package dev.retcon.job.settings;

import dev.retcon.config.Table;
import dev.retcon.job.settings.RecordedTable.RecordedOutput;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The settings that a table's keys were written under. An <em>edition</em> is one such group of settings, and each key's
 * head has the number of its own. An edit that reshapes rows makes a new edition, and the earlier ones are kept until a
 * sweep has taken every key to it. The names of the components are stored.
 *
 * @param number of the present edition; it never falls
 * @param earlier each holds for the heads from its number up to the next. If there is none, the present settings hold for
 *     all heads, whatever their numbers
 */
public record Editions(int number, RecordedTable settings, Map<Integer, RecordedTable> earlier) {
    public static Editions first(RecordedTable settings) {
        return new Editions(0, settings, Map.of());
    }

    /** What holds for the keys of two subtasks together. Those differ only in whether they have finished the sweep. */
    public Editions and(Editions other) {
        return earlier.isEmpty() ? other : this;
    }

    /** After a start with these settings. */
    public Editions editedTo(String table, RecordedTable now) {
        Editions kept = keepingOutputsOf(now);
        if (new SettingsEdit(table, settings, now).reshaping().isEmpty()) {
            return new Editions(number, now, kept.earlier);
        }
        Map<Integer, RecordedTable> all = new HashMap<>(kept.earlier);
        all.put(earlier.isEmpty() ? 0 : number, kept.settings);
        return new Editions(number + 1, now, all);
    }

    /** Once the rows of all keys follow these settings, be it by a sweep or by a repair. */
    public Editions inLineWith(RecordedTable written) {
        return new Editions(number, written, Map.of());
    }

    /** An output that is left out misses corrections, so no edition can say any longer what it holds. */
    public Editions keepingOutputsOf(RecordedTable other) {
        Map<Integer, RecordedTable> all = new HashMap<>(earlier);
        all.replaceAll((from, edition) -> withSharedOutputs(edition, other));
        return new Editions(number, withSharedOutputs(settings, other), all);
    }

    /** Whether the output is one that the sweep is still filling. */
    public boolean isFilling(String topic) {
        return earlier.values().stream().anyMatch(edition -> !edition.outputs().containsKey(topic));
    }

    /** @param present the table as the job file has it, from which an edition differs only in what a restart can change */
    public EarlierTables tables(Table present) {
        NavigableMap<Integer, Table> tables = new TreeMap<>();
        earlier.forEach((from, edition) -> tables.put(from, RestoredRules.of(present, edition)));
        return new EarlierTables(tables, number);
    }

    /** The table as the job writes it, given that of a job file which may have been edited since. */
    public Table present(Table edited) {
        return RestoredRules.of(edited, settings);
    }

    private static RecordedTable withSharedOutputs(RecordedTable edition, RecordedTable other) {
        Map<String, RecordedOutput> shared = new HashMap<>(edition.outputs());
        shared.entrySet()
                .removeIf(output ->
                        !other.writesTo(output.getKey(), output.getValue().topicId()));
        return edition.withOutputs(shared);
    }
}
