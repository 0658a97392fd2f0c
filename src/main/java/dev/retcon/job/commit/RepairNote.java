package dev.retcon.job.commit;

import dev.retcon.job.settings.RecordedTable;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a repair leaves for the job, since it cannot change the saved state. The job's next checkpoint takes it over.
 *
 * @param finished false while the repair writes, and after one that crashed
 * @param marks the marks of the state that the repair started from; the note holds for no other state
 * @param revision the highest {@code _revision} that it wrote
 * @param tables the settings that the outputs are now in line with
 * @param rebuilt a copy from that state's ledger; null unless the repair was the last step of a rebuild
 */
public record RepairNote(
        boolean finished,
        Map<String, Mark> marks,
        long revision,
        Map<String, RecordedTable> tables,
        Ledger.@Nullable Rebuilt rebuilt) {
    public static RepairNote of(boolean finished, Ledger state, long revision, Map<String, RecordedTable> tables) {
        return new RepairNote(finished, state.marks(), revision, tables, state.rebuilt());
    }

    public static Optional<RepairNote> in(Commits commits) {
        return commits.one(CommitRecords.REPAIR, RepairNote.class);
    }

    boolean holdsFor(Ledger ledger) {
        return marks.equals(ledger.marks());
    }
}
