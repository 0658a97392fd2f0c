package dev.retcon.job.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.settings.Editions;
import dev.retcon.job.settings.OldRules;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.state.Documents;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the commits topic told of the outputs' settings before a start. The timelines cannot see the {@link Ledger}, which
 * is another operator's state. They learn from this what a repair has done, and what state without {@link Editions} was
 * written under: that of an earlier release, or of a rebuild.
 */
public final class Baseline implements Serializable {
    public static final Baseline NONE = new Baseline(new Facts(Map.of(), null));

    private static final long serialVersionUID = 1L;

    /** The {@link Facts} as JSON, since stored settings are not serializable in Java's way. */
    private final String document;

    /** @param tables those of the job file whose rules are known as typed values */
    private record Facts(
            Map<String, RecordedTable> tables, @Nullable RepairNote repair) {}

    private Baseline(Facts facts) {
        document = new String(Documents.write(facts), UTF_8);
    }

    public static Baseline of(Job job, Commits commits) {
        return of(job, commits, RepairNote.in(commits));
    }

    /** For a command that reads this state, which need not be the one that the last repair started from. */
    public static Baseline of(Job job, Commits commits, Ledger state) {
        return of(job, commits, RepairNote.in(commits).filter(note -> note.holdsFor(state)));
    }

    private static Baseline of(Job job, Commits commits, Optional<RepairNote> note) {
        Map<String, RecordedTable> tables = new HashMap<>();
        for (Table table : job.tables()) {
            RecordedTable.in(commits, table)
                    .flatMap(recorded -> OldRules.typed(recorded, table, commits))
                    .ifPresent(typed -> tables.put(table.name(), typed));
        }
        return new Baseline(new Facts(tables, note.filter(RepairNote::finished).orElse(null)));
    }

    /** What the keys of a state have been written under by now. */
    public SavedEditions update(SavedEditions saved) {
        Facts facts = facts();
        Map<String, Editions> tables = new HashMap<>(saved.tables());
        RepairNote note = facts.repair();
        // The note stays in the topic until a checkpoint is committed, so a restart may meet it again.
        if (note != null && !note.id().equals(saved.repair())) {
            tables.replaceAll((table, editions) -> note.update(table, editions));
        }
        facts.tables().forEach((table, settings) -> tables.putIfAbsent(table, Editions.first(settings)));
        return new SavedEditions(tables, note == null ? saved.repair() : note.id());
    }

    /**
     * Refuses an edit of an earlier release's state, unless the timelines know what it was written under.
     *
     * @param recorded what the ledger has of the table
     */
    void requireKnown(String table, RecordedTable recorded, RecordedTable now) {
        if (recorded.repairable().isTyped()
                || new SettingsEdit(table, recorded, now).reshaping().isEmpty()) {
            return;
        }
        RecordedTable known = facts().tables().get(table);
        if (known == null
                || !new SettingsEdit(table, recorded, known).reshaping().isEmpty()) {
            throw new Refusal(
                    "An earlier release stored the settings of the table " + table + " in a way that cannot be"
                            + " read back, so this start cannot apply these edits: "
                            + String.join(", ", new SettingsEdit(table, recorded, now).reshaping())
                            + ". Run the job once without them, or run `retcon repair JOB --write`.");
        }
    }

    boolean isEmpty() {
        return facts().tables().isEmpty();
    }

    private Facts facts() {
        return Documents.read(document.getBytes(UTF_8), Facts.class);
    }
}
