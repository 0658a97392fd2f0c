package dev.retcon.read;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/** Reads what a job has committed. It waits for no open transaction, so the job may be running or killed. */
public final class CommittedRows {
    private final Job job;
    private final ReadProgress progress;

    /** @param job with a broker that can be reached */
    public CommittedRows(Job job, Consumer<String> progress) {
        this.job = job;
        this.progress = new ReadProgress(progress);
    }

    public Listing of(Table table, Query query) {
        List<String> topics = new ArrayList<>();
        Listing listing = Listings.of(
                table,
                query,
                (output, entity, receiver) -> {
                    topics.add(output.topic());
                    read(output.topic(), entity, record -> receiver.record(record.key(), record.value()));
                },
                ifAllowed(() -> ErasedValues.of(job, table)).orElseGet(() -> new ErasedValues(table)));
        if (!listing.rows().isEmpty()
                || !TopicReader.stableEnds(job.kafka(), topics.get(0)).isEmpty()) {
            return listing;
        }
        String note = "There is no topic " + topics.get(0) + " yet. `retcon run` makes it.";
        return new Listing(listing.view(), table, listing.columns(), List.of(), List.of(), List.of(note));
    }

    /** Null for a user who may not read the outputs. */
    public @Nullable RowsAtStake atStake(EraseRequest request) {
        return ifAllowed(() -> rowsAtStake(request)).orElse(null);
    }

    private RowsAtStake rowsAtStake(EraseRequest request) {
        Table table = request.table();
        Set<Key> unknown = new LinkedHashSet<>(request.keys());
        RecordSource ofKeys = (output, anyEntity, receiver) -> {
            RowCodec codec = RowCodec.of(table, output);
            Set<Key> keys = request.keys();
            read(output.topic(), keys.size() == 1 ? codec.entity(keys.iterator().next()) : null, record -> {
                Cells cells = record.key() == null ? null : codec.read(record.key());
                Key key = cells == null ? null : Key.of(cells.get(table.key()));
                if (key != null && keys.contains(key)) {
                    unknown.remove(key);
                    receiver.record(record.key(), record.value());
                }
            });
        };
        return RowsAtStake.of(
                request, view -> Listings.of(table, Query.all(view), ofKeys, new ErasedValues(table)), unknown);
    }

    /** A command asks for no more rights than it takes to read what it prints. */
    private static <T> Optional<T> ifAllowed(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (TopicAuthorizationException e) {
            return Optional.empty();
        }
    }

    private void read(String topic, byte @Nullable [] entity, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        Consumer<ConsumerRecord<byte[], byte[]>> counted = out.andThen(record -> progress.count(topic));
        if (entity == null) {
            TopicReader.readStable(job.kafka(), topic, counted);
        } else {
            TopicReader.readStable(job.kafka(), topic, entity, counted);
        }
    }
}
