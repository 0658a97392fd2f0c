package dev.retcon.load;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Extract;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.orders.SpanBuilder;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.output.OutputRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Notes in the orders topic where the files of one load land. A user who may only write to the input goes without
 * receipts, and {@code undo} then finds the records by their headers. An extract needs them, to be held against the last.
 */
final class Receipts {
    private final Job job;
    private final String load;
    private final String topic;
    private final TopicFacts facts;
    private final Producer<byte[], byte[]> producer;
    private final boolean allowed;

    /** Those of earlier loads, if this one is of extracts, and then its own. */
    private final List<Receipt> known = new ArrayList<>();

    Receipts(
            Job job,
            String load,
            String topic,
            TopicFacts facts,
            Producer<byte[], byte[]> producer,
            boolean ofExtracts) {
        this.job = job;
        this.load = load;
        this.topic = topic;
        this.facts = facts;
        this.producer = producer;
        this.allowed = mayWrite(job, ofExtracts);
        if (ofExtracts) {
            known.addAll(OrderLog.read(job).standingReceipts(job.rules()));
        }
    }

    /** Why the extract of the last file must not be closed unasked. */
    Optional<String> objection() {
        return Extract.objection(known);
    }

    Open open(String file, Receipt.@Nullable Part part) {
        Map<Integer, Long> from = new HashMap<>();
        TopicReader.stableEnds(job.kafka(), topic).forEach((partition, end) -> from.put(partition.partition(), end));
        Receipt receipt = new Receipt(
                load, known.size(), System.currentTimeMillis(), file, topic, facts.id(), from, List.of(), -1, part);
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

    private static boolean mayWrite(Job job, boolean must) {
        try {
            Topics.prepareInput(job, job.ordersTopic());
            return true;
        } catch (Refusal withoutTheRights) {
            if (must) {
                throw withoutTheRights;
            }
            return false;
        }
    }

    /** The receipt of a file that is being sent. */
    final class Open {
        private final Receipt receipt;
        private final SpanBuilder runs = new SpanBuilder(topic, facts.id());
        private long records;

        private Open(Receipt receipt) {
            this.receipt = receipt;
        }

        synchronized void landed(RecordMetadata place) {
            runs.add(place.partition(), place.offset(), place.timestamp(), false);
            records++;
        }

        /** Once the broker has answered for every record. */
        void close(Receipt.@Nullable Part part) {
            Receipt ended = ended(part);
            known.add(ended);
            write(ended);
        }

        private synchronized Receipt ended(Receipt.@Nullable Part part) {
            return receipt.ended(runs.spans(), records, part);
        }
    }
}
