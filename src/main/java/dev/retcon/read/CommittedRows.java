package dev.retcon.read;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.output.Cells;
import dev.retcon.output.RejectionWriter;
import dev.retcon.output.RowCodec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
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
        Listing listing = Listings.of(table, query, (output, entity, receiver) -> {
            topics.add(output.topic());
            read(output.topic(), entity, record -> receiver.record(record.key(), record.value()));
        });
        if (!listing.rows().isEmpty()
                || !TopicReader.stableEnds(job.kafka(), topics.get(0)).isEmpty()) {
            return listing;
        }
        String note = "There is no topic " + topics.get(0) + " yet. `retcon run` makes it.";
        return new Listing(listing.view(), table, listing.columns(), List.of(), List.of(), List.of(note));
    }

    /** Those of the keys that the table's fullest output knows nothing of. None, for a user who may not read it. */
    public Set<Key> neverWritten(Table table, Set<Key> keys) {
        Output output = table.outputs().stream()
                .min(Comparator.comparing((Output each) -> each.rows() != Output.Rows.HISTORY)
                        .thenComparing(each -> each.style() != Output.Style.UPSERT))
                .orElseThrow();
        RowCodec codec = RowCodec.of(table, output);
        Set<Key> unknown = new LinkedHashSet<>(keys);
        try {
            read(output.topic(), keys.size() == 1 ? codec.entity(keys.iterator().next()) : null, record -> {
                Cells key = record.key() == null ? null : codec.read(record.key());
                if (key != null) {
                    unknown.remove(Key.of(key.get(table.key())));
                }
            });
        } catch (TopicAuthorizationException e) {
            return Set.of();
        }
        return unknown;
    }

    /** The rejections of some of the job's tables, or all that the topic holds. */
    public Listing rejected(List<Table> tables) {
        List<String> names = tables.stream().map(Table::name).toList();
        RejectedRows rows = new RejectedRows();
        read(job.rejectedTopic(), null, record -> {
            InputRecord rejected = TopicReader.inputOf(record);
            if (tables.size() == job.tables().size()
                    || names.contains(Objects.requireNonNullElse(rejected.header(RejectionWriter.TABLE), ""))) {
                rows.addFromTopic(rejected);
            }
        });
        return rows.listing();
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
