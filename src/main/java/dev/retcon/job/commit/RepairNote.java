package dev.retcon.job.commit;

import dev.retcon.job.settings.Editions;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a repair leaves for the job, since it cannot change the saved state. The job's next checkpoint takes it over.
 *
 * @param finished false while the repair writes, and after one that crashed
 * @param marks the marks of the state that the repair started from; the note holds for no other state
 * @param revision the highest {@code _revision} that it wrote
 * @param tables the settings that the outputs are now in line with
 * @param rebuilt a copy from that state's ledger; null unless the repair was the last step of a rebuild
 * @param compared the tables that have been brought in line, which leaves out those that the job file lacked. It is null
 *     in format 2
 */
public record RepairNote(
        boolean finished,
        Map<String, Mark> marks,
        long revision,
        Map<String, RecordedTable> tables,
        Ledger.@Nullable Rebuilt rebuilt,
        @Nullable Set<String> compared) {
    public static RepairNote of(
            boolean finished, Ledger state, long revision, Map<String, RecordedTable> tables, Set<String> compared) {
        return new RepairNote(finished, state.marks(), revision, tables, state.rebuilt(), compared);
    }

    public static Optional<RepairNote> in(Commits commits) {
        return commits.one(CommitRecords.REPAIR, RepairNote.class);
    }

    /** The tables that earlier repairs from this same state have brought in line. */
    public static Set<String> comparedFrom(Ledger state, Commits commits) {
        return in(commits)
                .filter(note -> note.holdsFor(state))
                .map(RepairNote::compared)
                .orElse(Set.of());
    }

    /** Each start writes a new mark, so no state that has taken this note over can get another with the same marks. */
    String id() {
        return marks.values().stream().map(Mark::token).sorted().collect(Collectors.joining(",", "[", "]"));
    }

    /** What the keys of a table have been written under after this repair. */
    Editions update(String table, Editions before) {
        RecordedTable written = tables.get(table);
        if (written == null) {
            return before;
        }
        return compared != null && compared.contains(table)
                ? before.inLineWith(written)
                : before.keepingOutputsOf(written);
    }

    boolean holdsFor(Ledger ledger) {
        return marks.equals(ledger.marks());
    }
}
