package dev.retcon.sync;

import dev.retcon.config.InvalidJobFile;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Refusal;
import dev.retcon.local.Broker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The tables to keep. It follows edits of the job file, so that a new column needs no restart. */
public final class SyncPlan {
    private final Path file;
    private final Job job;
    private final boolean audit;
    private final Map<String, List<SyncTable>> tables = new LinkedHashMap<>();
    private long modified;

    /**
     * Refuses a table that cannot be synced.
     *
     * @param audit whether to make the audit tables that are not there yet
     */
    public SyncPlan(Path file, Job job, List<Table> chosen, boolean audit, Consumer<String> notices) {
        this.file = file;
        this.job = job;
        this.audit = audit;
        modified = file.toFile().lastModified();
        for (Table table : chosen) {
            if (table.columns().isEmpty()) {
                throw withoutColumns(table, notices);
            }
            List<SyncTable> fed = SyncTable.of(table);
            String remedy = " with style: upsert. Add one, and start the job again.";
            if (fed.isEmpty()) {
                throw new Refusal("`sync` needs the table " + table.name() + " to have an output" + remedy);
            }
            if (fed.size() == 1) {
                notices.accept("Only " + fed.get(0).name() + " is kept. The other table needs an output" + remedy);
            }
            if (audit && SyncTable.auditOf(table).isEmpty()) {
                throw new Refusal(
                        "--audit needs the table " + table.name() + " to have two outputs with rows: history, one with"
                                + " style: upsert and one with style: retract. Add what is missing, and start the job again.");
            }
            tables.put(table.name(), fed);
        }
    }

    public Job job() {
        return job;
    }

    boolean wantsAudit() {
        return audit;
    }

    /** One list for each table of the job, with its history table and its current table. */
    public Collection<List<SyncTable>> tables() {
        return tables.values();
    }

    List<String> topics() {
        return tables().stream()
                .flatMap(List::stream)
                .flatMap(table -> table.table().outputs().stream())
                .map(Output::topic)
                .distinct()
                .toList();
    }

    /** Tells whether the file has been edited. An edit that cannot be followed changes nothing. */
    boolean refresh(Consumer<String> notices) {
        long before = modified;
        modified = file.toFile().lastModified();
        if (modified == before || !Files.isRegularFile(file)) {
            return false;
        }
        try {
            Job edited = JobFile.read(file);
            for (Table table : edited.name().equals(job.name()) ? edited.tables() : List.<Table>of()) {
                List<SyncTable> fed = table.columns().isEmpty() ? List.of() : SyncTable.of(table);
                tables.computeIfPresent(table.name(), (name, old) -> fed.isEmpty() ? old : fed);
            }
        } catch (InvalidJobFile e) {
            notices.accept("The job file now has faults, so `sync` goes on with it as it was.");
        }
        return true;
    }

    private Refusal withoutColumns(Table table, Consumer<String> notices) {
        ColumnAdvice advice = new ColumnAdvice(table);
        if (Broker.isUnused(job)) {
            return advice.refusal();
        }
        return Broker.use(job, notices, reachable -> {
            advice.sample(reachable.kafka());
            return advice.refusal();
        });
    }
}
