package dev.retcon.files;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import dev.retcon.model.Refusal;
import dev.retcon.orders.OrderLog;
import dev.retcon.orders.Receipt;
import dev.retcon.orders.Runs;
import dev.retcon.output.OutputRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * Notes in the orders topic where the files of one load land. A user who may only write to the input goes without
 * receipts, and {@code undo} then finds the records by their headers.
 */
final class Receipts {
    private final Job job;
    private final String load;
    private final String topic;
    private final TopicFacts facts;
    private final Producer<byte[], byte[]> producer;
    private final boolean allowed;

    Receipts(Job job, String load, String topic, TopicFacts facts, Producer<byte[], byte[]> producer) {
        this.job = job;
        this.load = load;
        this.topic = topic;
        this.facts = facts;
        this.producer = producer;
        this.allowed = mayWrite(job);
    }

    Open open(String file) {
        Map<Integer, Long> from = new HashMap<>();
        TopicReader.stableEnds(job.kafka(), topic).forEach((partition, end) -> from.put(partition.partition(), end));
        Receipt receipt = new Receipt(load, System.currentTimeMillis(), file, topic, facts.id(), from, List.of(), -1);
        write(receipt);
        return new Open(receipt);
    }

    private void write(Receipt receipt) {
        if (allowed) {
            OutputRecord record = OrderLog.recordOf(job, receipt);
            var unused = producer.send(new ProducerRecord<>(record.topic(), record.key(), record.value()));
            producer.flush();
        }
    }

    private static boolean mayWrite(Job job) {
        try {
            Topics.prepareInput(job, job.ordersTopic());
            return true;
        } catch (Refusal withoutTheRights) {
            return false;
        }
    }

    /** The receipt of a file that is being sent. */
    final class Open {
        private final Receipt receipt;
        private final Runs runs = new Runs(topic, facts.id());
        private long records;

        private Open(Receipt receipt) {
            this.receipt = receipt;
        }

        synchronized void landed(RecordMetadata place) {
            runs.add(place.partition(), place.offset(), place.timestamp(), false);
            records++;
        }

        /** Once the broker has answered for every record. */
        void close() {
            write(ended());
        }

        private synchronized Receipt ended() {
            return receipt.ended(runs.spans(), records);
        }
    }
}
