package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.kafka.BrokerFaults;
import dev.retcon.kafka.TopicReader;
import dev.retcon.output.RejectionWriter;
import dev.retcon.query.Listing;
import dev.retcon.query.Listings;
import dev.retcon.query.Query;
import dev.retcon.query.RejectedRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Reads what a job has committed. It waits for no open transaction, so the job may be running or killed. */
final class CommittedRows {
    private static final int RECORDS_BETWEEN_PROGRESS = 100_000;

    private final Job job;
    private final Terminal terminal;
    private long recordsRead;

    /** @param job with a broker that can be reached */
    CommittedRows(Job job, Terminal terminal) {
        this.job = job;
        this.terminal = terminal;
    }

    Listing of(Table table, Query query) {
        return guarded(() -> Listings.of(
                table,
                query,
                (output, entity, receiver) ->
                        read(output.topic(), entity, record -> receiver.record(record.key(), record.value()))));
    }

    /** The rejections of some of the job's tables, or all that the topic holds. */
    Listing rejected(List<Table> tables) {
        List<String> names = tables.stream().map(Table::name).toList();
        RejectedRows rows = new RejectedRows();
        return guarded(() -> {
            read(job.rejectedTopic(), null, record -> {
                Map<String, String> headers = headers(record);
                if (tables.size() == job.tables().size()
                        || names.contains(headers.getOrDefault(RejectionWriter.TABLE, ""))) {
                    rows.addFromTopic(headers, record.key(), record.value());
                }
            });
            return rows.listing();
        });
    }

    private Listing guarded(Supplier<Listing> work) {
        try {
            return BrokerFaults.guard(job.kafka(), work);
        } finally {
            terminal.clearProgress();
        }
    }

    private void read(String topic, byte @Nullable [] entity, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        Consumer<ConsumerRecord<byte[], byte[]>> counted = out.andThen(record -> {
            if (++recordsRead % RECORDS_BETWEEN_PROGRESS == 0) {
                terminal.progress("Reading " + topic + ": " + recordsRead + " records");
            }
        });
        if (entity == null) {
            TopicReader.readStable(job.kafka(), topic, counted);
        } else {
            TopicReader.readStable(job.kafka(), topic, entity, counted);
        }
    }

    private static Map<String, String> headers(ConsumerRecord<byte[], byte[]> record) {
        Map<String, String> headers = new HashMap<>();
        for (Header header : record.headers()) {
            if (header.value() != null) {
                headers.put(header.key(), new String(header.value(), UTF_8));
            }
        }
        return headers;
    }
}
