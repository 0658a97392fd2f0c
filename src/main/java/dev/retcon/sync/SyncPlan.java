package dev.retcon.sync;

import dev.retcon.config.InvalidJobFile;
import dev.retcon.config.Job;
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
    private final String schema;
    private final Map<String, List<SqlTable>> tables = new LinkedHashMap<>();
    private long modified;

    /** Refuses a table that cannot be synced. */
    public SyncPlan(Path file, Job job, List<Table> chosen, String schema, Consumer<String> notices) {
        this.file = file;
        this.job = job;
        this.schema = SqlText.name(schema);
        modified = file.toFile().lastModified();
        for (Table table : chosen) {
            if (table.columns().isEmpty()) {
                throw withoutColumns(table, notices);
            }
            List<SqlTable> fed = SqlTable.of(this.schema, table);
            String remedy = " with style: upsert. Add one, and start the job again.";
            if (fed.isEmpty()) {
                throw new Refusal("`sync` needs the table " + table.name() + " to have an output" + remedy);
            }
            if (fed.size() == 1) {
                notices.accept("Only " + fed.get(0) + " is kept. The other table needs an output" + remedy);
            }
            tables.put(table.name(), fed);
        }
    }

    Job job() {
        return job;
    }

    String schema() {
        return schema;
    }

    /** One list for each table of the job, with its history table and its current table. */
    Collection<List<SqlTable>> tables() {
        return tables.values();
    }

    List<String> topics() {
        return tables().stream()
                .flatMap(List::stream)
                .map(table -> table.source().topic())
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
                List<SqlTable> fed = table.columns().isEmpty() ? List.of() : SqlTable.of(schema, table);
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
