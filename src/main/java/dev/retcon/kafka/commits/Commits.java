package dev.retcon.kafka.commits;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.DirectWriter;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.state.Documents;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * One read of a job's commits topic: the latest document under each key. {@link CommitRecords} lists the keys. A document
 * is parsed only when it is asked for, so one read serves the marks, the settings and the progress alike.
 */
public final class Commits {
    private final Map<String, byte[]> latest = new HashMap<>();

    private Commits() {}

    /** Waits for the transactions that are open, so the answer holds for as long as the job is stopped. */
    public static Commits read(Job job) {
        Commits commits = new Commits();
        TopicReader.read(job.kafka(), job.commitsTopic(), commits::take);
        return commits;
    }

    /** Does not wait for open transactions, and so may lack the newest documents. */
    public static Commits readStable(Job job) {
        Commits commits = new Commits();
        TopicReader.readStable(job.kafka(), job.commitsTopic(), commits::take);
        return commits;
    }

    /** Writes documents by their keys, all or none, in a transaction of its own. A null deletes its key. */
    public static void write(Job job, Map<String, ? extends @Nullable Object> documents) {
        if (documents.isEmpty()) {
            return;
        }
        try (DirectWriter writer = new DirectWriter(job, Map.of())) {
            documents.forEach((key, document) -> writer.write(CommitRecords.of(job, key, document)));
            writer.commit();
        }
    }

    public <T> Optional<T> one(String key, Class<T> type) {
        return Optional.ofNullable(latest.get(key)).map(json -> Documents.read(json, type));
    }

    /** The documents whose keys start with the prefix, by their whole keys. */
    public <T> Map<String, T> all(String prefix, Class<T> type) {
        Map<String, T> found = new HashMap<>();
        latest.forEach((key, json) -> {
            if (key.startsWith(prefix)) {
                found.put(key, Documents.read(json, type));
            }
        });
        return found;
    }

    /** What to give {@link #write} to delete the marks and a repair's note. */
    public Map<String, @Nullable Object> deletionOfMarks() {
        return deletionOf(key -> key.startsWith(CommitRecords.MARK) || key.equals(CommitRecords.REPAIR));
    }

    /** What to give {@link #write} to delete the inputs' offsets, when the state in use has not read that far. */
    public Map<String, @Nullable Object> deletionOfOffsets() {
        return deletionOf(key -> key.startsWith(CommitRecords.READ) || key.startsWith(CommitRecords.PARKED));
    }

    private Map<String, @Nullable Object> deletionOf(Predicate<String> keys) {
        Map<String, @Nullable Object> tombstones = new HashMap<>();
        latest.keySet().stream().filter(keys).forEach(key -> tombstones.put(key, null));
        return tombstones;
    }

    private void take(ConsumerRecord<byte[], byte[]> record) {
        latest.compute(new String(record.key(), UTF_8), (key, old) -> record.value());
    }
}
