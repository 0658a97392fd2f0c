package dev.retcon.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.files.FileRecords;
import dev.retcon.input.files.OpenFile;
import dev.retcon.input.files.RecordFiles;
import dev.retcon.input.files.Remarks;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import dev.retcon.output.Cells;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Sends the records of files to an input topic. It decodes each as the job will, to find its key and to report what
 * will be rejected. That is sent too, so that the job puts it in the rejected topic.
 */
public final class Loader implements AutoCloseable {
    private final Job job;
    private final String id = Order.newId();
    private final Remarks remarks;
    private final String topic;
    private final RecordFiles files;
    private final List<TopicDecoder> decoders;
    private final List<Input> inputs;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Receipts receipts;
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong rejections = new AtomicLong();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    private long read;
    private @Nullable Boolean compacted;

    /** Creates the topic if it is missing. */
    public Loader(Job job, String topic, RecordFiles files, Remarks remarks) {
        this.job = job;
        this.remarks = remarks;
        this.topic = topic;
        this.files = files;
        decoders = job.tables().stream()
                .filter(table -> !table.inputsOf(topic).isEmpty())
                .map(table -> new TopicDecoder(table, topic))
                .toList();
        inputs = job.tables().stream()
                .flatMap(table -> table.inputsOf(topic).stream())
                .toList();
        TopicFacts facts = Topics.prepareInput(job, topic);
        this.producer = Clients.producer(job.kafka());
        this.receipts =
                new Receipts(job, id, topic, facts, producer, inputs.stream().anyMatch(Input::isExtract));
    }

    /** By which {@code undo} knows this load. */
    public String id() {
        return id;
    }

    /** Returns how many records the broker has taken, once it has answered for all. */
    public long load(OpenFile file, @Nullable ExtractFile extract) {
        long before = sent.get();
        Receipts.Open receipt = receipts.open(file.name(), extract == null ? null : extract.part(file, false));
        try {
            files.read(file.label(), file.content(), new Sender(file, extract, receipt));
        } catch (Refusal unreadable) {
            if (extract != null) {
                extract.cutShort();
            }
            if (extract == null || extract.rows() == 0) {
                settle(receipt, extract == null ? null : extract.part(file, false));
                throw unreadable;
            }
            remarks.message(String.valueOf(unreadable.getMessage()));
        }
        producer.flush();
        settle(receipt, extract == null ? null : extract.part(file, false));
        return sent.get() - before;
    }

    /** Why the extract of the file that was loaded last looks broken. */
    public Optional<String> objection() {
        return receipts.objection();
    }

    /** Ends the extract in every partition, after which the keys that it lacks are deleted. */
    public void closeExtract(OpenFile file, ExtractFile extract) {
        Receipts.Open receipt = receipts.open(file.name(), extract.part(file, true));
        int partitions = TopicReader.stableEnds(job.kafka(), topic).size();
        for (int partition = 0; partition < partitions; partition++) {
            InputRecord close = extract.closeRecord(partition, 0, 0, partitions, headersOf(file));
            ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, partition, close.key(), close.value());
            close.headers().forEach(record.headers()::add);
            var unused = producer.send(record, (metadata, cause) -> {
                if (cause == null) {
                    receipt.landed(metadata);
                } else {
                    failure.compareAndSet(null, cause);
                }
            });
        }
        settle(receipt, extract.part(file, true));
    }

    /** What looks like a slip in the job file, by the records that were sent. */
    public List<String> warnings() {
        return decoders.stream()
                .flatMap(decoder -> InputWarnings.afterLoad(job, decoder.table(), decoder.decoders()).stream())
                .toList();
    }

    public long sent() {
        return sent.get();
    }

    public long rejections() {
        return rejections.get();
    }

    @Override
    public void close() {
        producer.close();
    }

    private void settle(Receipts.Open receipt, Receipt.@Nullable Part part) {
        producer.flush();
        throwIfFailed();
        receipt.close(part);
    }

    private Map<String, byte[]> headersOf(OpenFile file) {
        return Map.of(
                InputRecord.FILE_HEADER, file.name().getBytes(UTF_8), InputRecord.LOAD_HEADER, id.getBytes(UTF_8));
    }

    /**
     * For a record that changes no key. A compacted topic refuses it without a Kafka key, and the rest of its batch too. No
     * two get the same, or compaction would drop one.
     */
    private byte @Nullable [] standInKey() {
        if (compacted == null) {
            compacted = Topics.describe(job, topic)
                    .map(found -> found.settings().getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, ""))
                    .filter(policy -> policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT))
                    .isPresent();
        }
        return compacted ? ("{\"" + InputRecord.LOAD_HEADER + "\":\"" + id + "/" + read + "\"}").getBytes(UTF_8) : null;
    }

    /** A record's Kafka key is the key of its first change, as a JSON object. */
    private static byte @Nullable [] kafkaKeyOf(List<DecodedRecord> byTable) {
        for (DecodedRecord decoded : byTable) {
            if (!decoded.changes().isEmpty()) {
                return Cells.ofKey(decoded.table(), decoded.changes().get(0).key())
                        .toString()
                        .getBytes(UTF_8);
            }
        }
        return null;
    }

    private void throwIfFailed() {
        Exception cause = failure.get();
        if (cause != null) {
            throw new KafkaException("Could not send to " + topic, cause);
        }
    }

    private record Complaint(int element, Reason reason, String message) {}

    private final class Sender implements FileRecords {
        private final OpenFile file;
        private final Map<String, byte[]> headers;

        private final Receipts.Open receipt;

        private final @Nullable ExtractFile extract;

        Sender(OpenFile file, @Nullable ExtractFile extract, Receipts.Open receipt) {
            this.file = file;
            this.extract = extract;
            this.receipt = receipt;
            this.headers = new HashMap<>(headersOf(file));
            if (extract != null) {
                headers.put(InputRecord.TAKEN_HEADER, extract.taken().getBytes(UTF_8));
            }
        }

        @Override
        public void remark(String text) {
            remarks.warning(text);
        }

        @Override
        public void header(Optional<String> doubt) {
            doubt.ifPresent(remarks::warning);
            headers.put(InputRecord.WARNING_HEADER, doubt.orElse("").getBytes(UTF_8));
        }

        @Override
        public void record(long line, byte[] json) {
            List<DecodedRecord> byTable = decode(json);
            if (extract != null) {
                byTable.forEach(extract::see);
            }
            report(line, byTable);
            send(line, kafkaKeyOf(byTable), json);
        }

        @Override
        public void bad(long line, Reason reason, String message, byte[] bytes) {
            miss(line, reason, message);
            // A bad line of CSV can happen to be good JSON, which must not change a table.
            if (decode(bytes).stream()
                    .allMatch(decoded -> decoded.changes().isEmpty()
                            && decoded.closeRecords().isEmpty())) {
                send(line, null, bytes);
            }
        }

        private List<DecodedRecord> decode(byte[] value) {
            InputRecord record = new InputRecord(topic, 0, read++, System.currentTimeMillis(), null, value, headers);
            return decoders.stream().map(decoder -> decoder.decode(record)).toList();
        }

        private void send(long line, byte @Nullable [] key, byte[] value) {
            throwIfFailed();
            ProducerRecord<byte[], byte[]> record =
                    new ProducerRecord<>(topic, key != null ? key : standInKey(), value);
            headers.forEach(record.headers()::add);
            headers.remove(InputRecord.WARNING_HEADER);
            int size = value.length;
            var unused = producer.send(record, (metadata, cause) -> {
                if (cause == null) {
                    sent.incrementAndGet();
                    receipt.landed(metadata);
                } else if (cause instanceof RecordTooLargeException) {
                    miss(
                            line,
                            Reason.OVER_LIMIT,
                            "Not sent: its " + size + " bytes are more than max.message.bytes of " + topic
                                    + ", or the producer's max.request.size, allows.");
                } else {
                    failure.compareAndSet(null, cause);
                }
            });
        }

        private void miss(long line, Reason reason, String message) {
            rejections.incrementAndGet();
            remarks.rejection(file.label(), line, reason.label(), message);
            if (extract != null) {
                extract.missed();
            }
        }

        /** The record counts once, and what several tables find in it is said once. */
        private void report(long line, List<DecodedRecord> byTable) {
            Map<Complaint, Set<String>> tables = new LinkedHashMap<>();
            for (DecodedRecord decoded : byTable) {
                for (Rejection each : decoded.rejections()) {
                    Complaint complaint = new Complaint(each.place().element(), each.reason(), each.message());
                    tables.computeIfAbsent(complaint, first -> new LinkedHashSet<>())
                            .add(each.table());
                }
            }
            if (!tables.isEmpty()) {
                rejections.incrementAndGet();
            }
            tables.forEach((complaint, names) -> {
                String whose = (names.size() > 1 ? " (tables " : " (table ") + String.join(", ", names) + ")";
                remarks.rejection(
                        file.label(),
                        line,
                        complaint.reason.label(),
                        complaint.message + (inputs.size() > 1 ? whose : ""));
            });
        }
    }
}
