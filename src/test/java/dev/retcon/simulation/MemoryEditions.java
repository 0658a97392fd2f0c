package dev.retcon.simulation;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.StandingOrders;
import dev.retcon.job.commit.SavedEditions;
import dev.retcon.job.settings.EarlierTables;
import dev.retcon.job.settings.Editions;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import dev.retcon.state.Documents;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The editions of a {@link MemoryJob}, which pass through the bytes of a checkpoint at each stop, and its writers. */
final class MemoryEditions {
    private final Revisions revisions;
    private final Map<String, TableWriter> writers = new HashMap<>();
    private final Map<String, EarlierTables> started = new HashMap<>();
    private SavedEditions saved = SavedEditions.NONE;

    /** The tables that were out of the job file and in mid-sweep at a rebuild. The job refuses them until a repair. */
    private final Set<String> outOfStep = new HashSet<>();

    MemoryEditions(Revisions revisions) {
        this.revisions = revisions;
    }

    /** @param listed by table, its settings in the job file */
    void start(Job job, Map<String, RecordedTable> listed) {
        saved = saved.editedTo(listed);
        for (Table table : job.tables()) {
            EarlierTables own = saved.of(table.name()).tables(table);
            started.put(table.name(), own);
            writers.put(table.name(), new TableWriter(table, own.byNumber(), revisions));
        }
    }

    void restore(Job job, StandingOrders subtask) {
        job.tables()
                .forEach(table ->
                        subtask.edit(table.name(), of(table).rules(), of(table).present()));
    }

    TableWriter writerOf(String table) {
        return writers.get(table);
    }

    /** As they were at the last start. */
    EarlierTables of(Table table) {
        return started.get(table.name());
    }

    void save(List<StandingOrders> subtasks) {
        saved = SavedEditions.join(subtasks.stream()
                .map(orders -> Documents.write(saved.settled(orders::hasSwept)))
                .toList());
    }

    void repaired(Map<String, RecordedTable> listed) {
        Map<String, Editions> tables = new HashMap<>(saved.tables());
        listed.forEach((table, settings) -> tables.put(
                table, tables.getOrDefault(table, Editions.first(settings)).inLineWith(settings)));
        saved = new SavedEditions(tables, "");
        outOfStep.removeAll(listed.keySet());
    }

    /** A rebuilt state has only heads of the first edition. */
    void rebuilt(Job job) {
        Map<String, Editions> tables = new HashMap<>();
        saved.tables().forEach((table, editions) -> {
            tables.put(table, Editions.first(editions.settings()));
            if (saved.withOutputsInStep(job, table, editions.settings())
                    .outputs()
                    .isEmpty()) {
                outOfStep.add(table);
            }
        });
        saved = new SavedEditions(tables, "");
    }

    boolean needRepair(Job job) {
        return job.rules().keySet().stream().anyMatch(outOfStep::contains);
    }
}
