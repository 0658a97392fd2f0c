package dev.retcon.mend.purge;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Reads topics for a purge, and says now and then how far it is. */
final class PurgeReader {
    private final Job job;
    private final PurgeProgress progress;

    PurgeReader(Job job, PurgeProgress progress) {
        this.job = job;
        this.progress = progress;
    }

    /** Where the topic's records end that no transaction holds open. */
    Map<TopicPartition, Long> ends(String topic) {
        return TopicReader.stableEnds(job.kafka(), topic);
    }

    void committed(Map<TopicPartition, Long> ends, Consumer<InputRecord> out) {
        read(IsolationLevel.READ_COMMITTED, Map.of(), ends, out);
    }

    /** Also the records of aborted transactions, which lie on the disk like any other. */
    void all(Map<TopicPartition, Long> from, Map<TopicPartition, Long> ends, Consumer<InputRecord> out) {
        read(IsolationLevel.READ_UNCOMMITTED, from, ends, out);
    }

    private void read(
            IsolationLevel isolation,
            Map<TopicPartition, Long> from,
            Map<TopicPartition, Long> ends,
            Consumer<InputRecord> out) {
        try (KafkaConsumer<byte[], byte[]> consumer = Clients.consumer(job.kafka(), isolation)) {
            TopicReader.scan(consumer, from, ends, record -> {
                progress.searched(record.topic());
                out.accept(TopicReader.inputOf(record));
                return true;
            });
        }
    }
}
