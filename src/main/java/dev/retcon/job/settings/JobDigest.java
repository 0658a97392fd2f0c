package dev.retcon.job.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.text.Sha256;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.state.Documents;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells whether a job, or one of its topics, is other than at the last run. Comments and layout do not count.
 *
 * @param hex the digest to store
 * @param oldHex the digest that releases 0.1.0 and 0.2.0 stored for the same job
 */
public record JobDigest(String hex, String oldHex) {
    public static JobDigest of(Job job, Map<String, TopicFacts> topics) {
        Map<String, Object> tables = new HashMap<>();
        Map<String, Object> oldTables = new HashMap<>();
        for (Table table : job.tables()) {
            RecordedTable recorded = TableSettings.record(table, topics);
            tables.put(table.name(), recorded);
            oldTables.put(table.name(), OldSpelling.of(recorded));
        }
        return new JobDigest(hash(job, tables, topics), hash(job, oldTables, topics));
    }

    public boolean matches(String stored) {
        return stored.equals(hex) || stored.equals(oldHex);
    }

    private static String hash(Job job, Map<String, Object> tables, Map<String, TopicFacts> topics) {
        List<Object> settings = List.of(
                job.kafka(),
                job.flink(),
                job.targetLag(),
                job.groupId(),
                job.transactionalIdPrefix(),
                job.acceptInputLoss(),
                tables,
                topics);
        return Sha256.hex(new String(Documents.write(settings), UTF_8));
    }
}
