package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.LogReach;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import dev.retcon.output.audit.KnownRows;
import dev.retcon.read.known.CauseNames;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Reads what a job has committed. It waits for no open transaction, so the job may be running or killed. The one exception is an earlier time in a log whose start has expired. */
public final class CommittedRows {
    private final Job job;
    private final ReadProgress progress;

    /** @param job with a broker that can be reached */
    public CommittedRows(Job job, Consumer<String> progress) {
        this.job = job;
        this.progress = new ReadProgress(progress);
    }

    public Listing of(Table table, Query query) {
        Outputs outputs = new Outputs(query.withLog() || query.view() == View.RESTATED);
        List<String> topics = outputs.topics;
        Listing listing = Listings.of(
                table,
                query,
                outputs,
                BrokerFaults.ifAllowed(() -> ErasedValues.of(job, table))
                        .orElseGet(() -> new ErasedValues(table, true)));
        if (!listing.rows().isEmpty()
                || !TopicReader.stableEnds(job.kafka(), topics.get(0)).isEmpty()) {
            return listing;
        }
        String note = "There is no topic " + topics.get(0) + " yet. `retcon run` makes it.";
        return new Listing(listing.view(), table, listing.columns(), List.of(), List.of(), List.of(note));
    }

    /** Null for a user who may not read the outputs. */
    public @Nullable RowsAtStake atStake(EraseRequest request) {
        return BrokerFaults.ifAllowed(() -> rowsAtStake(request)).orElse(null);
    }

    private RowsAtStake rowsAtStake(EraseRequest request) {
        Table table = request.table();
        Set<Key> unknown = new LinkedHashSet<>(request.keys());
        RecordSource ofKeys = (output, anyEntity, receiver) -> {
            RowCodec codec = RowCodec.of(table, output);
            Set<Key> keys = request.keys();
            read(output, keys.size() == 1 ? codec.entity(keys.iterator().next()) : null, record -> {
                Cells cells = record.key() == null ? null : codec.read(record.key());
                Key key = cells == null ? null : Key.of(cells.get(table.key()));
                if (key != null && keys.contains(key)) {
                    unknown.remove(key);
                    receiver.record(record.key(), record.value(), null);
                }
            });
        };
        return RowsAtStake.of(
                request, view -> Listings.of(table, Query.all(view), ofKeys, new ErasedValues(table, true)), unknown);
    }

    private void read(Output output, byte @Nullable [] entity, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        String topic = output.topic();
        KeySieve sieve = entity != null && output.schema() == Output.Schema.NONE ? new KeySieve(entity) : null;
        Consumer<ConsumerRecord<byte[], byte[]>> counted = record -> {
            if (sieve == null || !sieve.isOfAnother(record.key())) {
                out.accept(record);
            }
            progress.count(topic);
        };
        if (entity == null) {
            TopicReader.readStable(job.kafka(), topic, counted);
        } else {
            TopicReader.readStable(job.kafka(), topic, entity, counted);
        }
    }

    /** The outputs as one query reads them. */
    private final class Outputs implements RecordSource {
        private final List<String> topics = new ArrayList<>();
        private final @Nullable CauseNames causes;
        private @Nullable Cursor logStart;
        private long since = KnownRows.ALWAYS;

        Outputs(boolean withCauses) {
            causes = withCauses
                    ? new CauseNames(
                            BrokerFaults.ifAllowed(() -> OrderLog.read(job)).orElse(OrderHistory.EMPTY))
                    : null;
        }

        @Override
        public void read(Output output, byte @Nullable [] entity, Receiver receiver) {
            topics.add(output.topic());
            if (since != KnownRows.ALWAYS && output.style() == Output.Style.RETRACT) {
                awaitLog(output.topic());
            }
            CommittedRows.this.read(
                    output, entity, record -> receiver.record(record.key(), record.value(), causeOf(record)));
        }

        @Override
        public long completeSince(Output log, @Nullable Output upserts) {
            try (TopicTap tap = new TopicTap(job.kafka())) {
                Cursor start = tap.start(log.topic()).orElse(null);
                if (start != null && !start.equals(logStart)) {
                    logStart = start;
                    since = LogReach.since(tap, log.topic(), start, upserts == null ? null : upserts.topic())
                            .map(TimeUnit.MILLISECONDS::toMicros)
                            .orElse(KnownRows.ALWAYS);
                }
                return since;
            }
        }

        /** A row that was read from the upsert topic would count as old if its record in the log were not read too. */
        private void awaitLog(String topic) {
            try (TopicTap tap = new TopicTap(job.kafka())) {
                if (!tap.awaitOpenTransactions(topic)) {
                    throw new Refusal("The start of " + topic + " has expired, so an earlier time can be shown only"
                            + " when its open transaction has ended. Start the job, or try again later.");
                }
            }
        }

        private @Nullable String causeOf(ConsumerRecord<byte[], byte[]> record) {
            Header header = record.headers().lastHeader(Cause.HEADER);
            if (header == null || header.value() == null) {
                return null;
            }
            String cause = new String(header.value(), UTF_8);
            return causes == null ? cause : causes.named(cause, record.timestamp());
        }
    }
}
