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
    private final Revisions revisions = new Revisions(0);
    private final Map<String, TableWriter> writers = new HashMap<>();
    private SavedEditions saved = SavedEditions.NONE;

    /** The tables that were out of the job file and in mid-sweep at a rebuild. The job refuses them until a repair. */
    private final Set<String> outOfStep = new HashSet<>();

    /** @param listed by table, its settings in the job file */
    void start(Job job, Map<String, RecordedTable> listed) {
        saved = saved.editedTo(listed);
        prepareWriters(job);
    }

    void restore(Job job, StandingOrders subtask) {
        job.tables()
                .forEach(table ->
                        subtask.edit(table.name(), of(table).rules(), of(table).present()));
    }

    TableWriter writerOf(String table) {
        return writers.get(table);
    }

    EarlierTables of(Table table) {
        return saved.of(table.name()).tables(table);
    }

    void save(List<StandingOrders> subtasks) {
        saved = SavedEditions.join(subtasks.stream()
                .map(orders -> Documents.write(saved.settled(orders::hasSwept)))
                .toList());
    }

    void repaired(Job job, Map<String, RecordedTable> listed) {
        Map<String, Editions> tables = new HashMap<>(saved.tables());
        listed.forEach((table, settings) -> tables.put(
                table, tables.getOrDefault(table, Editions.first(settings)).inLineWith(settings)));
        saved = new SavedEditions(tables, "");
        outOfStep.removeAll(listed.keySet());
        prepareWriters(job);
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

    private void prepareWriters(Job job) {
        job.tables()
                .forEach(table -> writers.put(
                        table.name(), new TableWriter(table, of(table).byNumber(), revisions)));
    }
}
