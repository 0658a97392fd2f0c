package dev.retcon.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Topics;
import dev.retcon.model.Change;
import dev.retcon.model.InputRecord;
import dev.retcon.model.Key;
import dev.retcon.model.Reason;
import dev.retcon.model.Rejection;
import dev.retcon.orders.Order;
import dev.retcon.output.Cells;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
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
    private final List<Reader> readers = new ArrayList<>();
    private final KafkaProducer<byte[], byte[]> producer;
    private final Receipts receipts;
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong rejections = new AtomicLong();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    private record Reader(Table table, RecordDecoder decoder) {}

    /** Creates the topic if it is missing. */
    public Loader(Job job, String topic, List<Table> tables, RecordFiles files, Remarks remarks) {
        this.job = job;
        this.remarks = remarks;
        this.topic = topic;
        this.files = files;
        for (Table table : tables) {
            for (Input input : table.inputs()) {
                if (input.topic().equals(topic)) {
                    readers.add(new Reader(table, new RecordDecoder(table, input)));
                }
            }
        }
        TopicFacts facts = Topics.prepareInput(job, topic);
        this.producer = Clients.producer(job.kafka());
        this.receipts = new Receipts(job, id, topic, facts, producer);
    }

    /** By which {@code undo} knows this load. */
    public String id() {
        return id;
    }

    /** Returns how many records the broker has taken, once it has answered for all. */
    public long load(OpenFile file) {
        long before = sent.get();
        Receipts.Open receipt = receipts.open(file.name());
        files.read(file.label(), file.content(), new Sender(file, receipt));
        producer.flush();
        throwIfFailed();
        receipt.close();
        return sent.get() - before;
    }

    /** Of the names in the job file that no record has had, and of columns that full rows clear. */
    public List<String> warnings() {
        Map<Table, List<RecordDecoder>> decoders = new LinkedHashMap<>();
        readers.forEach(reader -> decoders.computeIfAbsent(reader.table(), table -> new ArrayList<>())
                .add(reader.decoder()));
        List<String> warnings = new ArrayList<>();
        decoders.forEach((table, own) -> {
            warnings.addAll(NameUse.warnings(
                    table.name(),
                    own.stream().flatMap(decoder -> decoder.names().stream()).toList()));
            warnings.addAll(SharedRows.warnings(
                    job,
                    table,
                    own.stream()
                            .flatMap(decoder -> decoder.sentColumns().stream())
                            .toList()));
        });
        return warnings;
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

    private void throwIfFailed() {
        Exception cause = failure.get();
        if (cause != null) {
            throw new KafkaException("Could not send to " + topic, cause);
        }
    }

    private final class Sender implements FileRecords {
        private final OpenFile file;
        private final Map<String, byte[]> headers;

        private final Receipts.Open receipt;

        Sender(OpenFile file, Receipts.Open receipt) {
            this.file = file;
            this.receipt = receipt;
            this.headers = new HashMap<>(Map.of(
                    InputRecord.FILE_HEADER, file.name().getBytes(UTF_8), InputRecord.LOAD_HEADER, id.getBytes(UTF_8)));
        }

        @Override
        public void header(Optional<String> doubt) {
            doubt.ifPresent(remarks::warning);
            headers.put(InputRecord.WARNING_HEADER, doubt.orElse("").getBytes(UTF_8));
        }

        @Override
        public void record(long line, byte[] json) {
            Reading reading = read(json);
            reading.rejected.forEach(rejection -> report(
                    line,
                    rejection.reason(),
                    rejection.message() + (readers.size() > 1 ? " (table " + rejection.table() + ")" : "")));
            send(line, reading.key, json);
        }

        @Override
        public void bad(long line, Reason reason, String message, byte[] bytes) {
            report(line, reason, message);
            // A bad line of CSV can happen to be good JSON, which must not change a table.
            if (read(bytes).key == null) {
                send(line, null, bytes);
            }
        }

        private Reading read(byte[] value) {
            InputRecord record = new InputRecord(topic, 0, 0, System.currentTimeMillis(), null, value, headers);
            Reading reading = new Reading();
            for (Reader reader : readers) {
                reading.table = reader.table();
                reader.decoder().decode(record, reading);
            }
            return reading;
        }

        private void send(long line, byte @Nullable [] key, byte[] value) {
            throwIfFailed();
            ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, key, value);
            headers.forEach(record.headers()::add);
            headers.remove(InputRecord.WARNING_HEADER);
            int size = value.length;
            var unused = producer.send(record, (metadata, cause) -> {
                if (cause == null) {
                    sent.incrementAndGet();
                    receipt.landed(metadata);
                } else if (cause instanceof RecordTooLargeException) {
                    report(
                            line,
                            Reason.OVER_LIMIT,
                            "Not sent: its " + size + " bytes are more than max.message.bytes of " + topic
                                    + ", or the producer's max.request.size, allows.");
                } else {
                    failure.compareAndSet(null, cause);
                }
            });
        }

        private void report(long line, Reason reason, String message) {
            rejections.incrementAndGet();
            remarks.rejection(file.label(), line, reason.label(), message);
        }
    }

    /** What the tables make of one record. Its Kafka key is that of its first change, as a JSON object. */
    private static final class Reading implements Decoded {
        private final List<Rejection> rejected = new ArrayList<>();
        private @Nullable Table table;
        private byte @Nullable [] key;

        @Override
        public void change(Key entity, Change change) {
            if (key == null) {
                key = Cells.ofKey(Objects.requireNonNull(table), entity)
                        .toString()
                        .getBytes(UTF_8);
            }
        }

        @Override
        public void rejected(Rejection rejection) {
            rejected.add(rejection);
        }

        @Override
        public void skipped() {
            // It is sent all the same, for the job to count.
        }
    }
}
