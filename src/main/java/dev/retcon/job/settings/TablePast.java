package dev.retcon.job.settings;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.kafka.commits.Commits;
import java.util.Map;
import java.util.Set;

/** What decides about an edit beside the settings themselves. An answer may cost a read of Kafka, so it is asked for late. */
public interface TablePast {
    static TablePast of(Job job, Table table, Commits commits) {
        return new PastInKafka(job, table, commits);
    }

    /** Whether the table has a horizon. */
    boolean isPruned();

    /** Whether an input that has left the job file, or has been edited since, may have had {@code until}. */
    boolean mayHaveImported(RecordedTable recorded);

    boolean hasHadRecords(String topic);

    /** The columns to which the job file would give values, by a sample of the records that have been read. */
    Set<String> columnsInReadRecords();

    /** How far an input has been read, by partition. */
    Map<Integer, Long> offsets(InputId input);
}
