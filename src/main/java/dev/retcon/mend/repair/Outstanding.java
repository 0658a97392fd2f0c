package dev.retcon.mend.repair;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.InputTopics;
import dev.retcon.input.TopicDecoder;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.job.settings.Parking;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.connector.InputSource;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.erase.ErasedRecords;
import dev.retcon.mend.erase.TableErasures;
import dev.retcon.state.savepoint.SavedKeys;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What the topics hold that a saved state has yet to meet: the records after its offsets, and the erases among them and
 * among the orders. Whoever prints values from a state must ask here first.
 */
public final class Outstanding {
    private final Job job;
    private final SavedRun saved;
    private final Commits commits;
    private final Map<String, TopicFacts> topics;
    private final OrderHistory orders;
    private final ErasedRecords erased;

    public Outstanding(Job job, SavedRun saved, Commits commits, Map<String, TopicFacts> topics) {
        this.job = job;
        this.saved = saved;
        this.commits = commits;
        this.topics = topics;
        orders = OrderLog.read(job);
        erased = ErasedRecords.of(job, commits, orders);
    }

    public OrderHistory orders() {
        return orders;
    }

    /** By partition, the first offset that the state has not read. */
    public Map<Integer, Long> offsets(Table table, Input input) throws IOException {
        RecordedTable recorded = saved.ledger().tables().get(table.name());
        TopicFacts topic = topics.get(input.topic());
        if (recorded == null
                || topic == null
                || !recorded.inputTopicIds()
                        .getOrDefault(input.topic(), topic.id())
                        .equals(topic.id())) {
            return Map.of();
        }
        List<byte[]> splits = saved.splits(table, input);
        return splits.isEmpty() ? Parking.offsets(commits, table, input, topics) : InputSource.offsets(splits);
    }

    /** Hands on the table's records that the state lacks, and returns all that is erased once the job has read them. */
    public TableErasures read(Table table, SavedKeys stored, Consumer<DecodedRecord> out) throws IOException {
        InputTopics inputs = new BrokerInputs(job);
        for (Input input : table.inputs()) {
            TopicDecoder decoder = new TopicDecoder(table, input.topic(), input::equals, orders.all(Inheritance.class));
            inputs.scan(input.topic(), offsets(table, input), inputs.ends(input.topic()), record -> {
                erased.learn(record);
                out.accept(decoder.decode(record));
                return true;
            });
        }
        TableErasures erasures = erased.erasuresOf(table.name());
        if (table.inputs().stream().anyMatch(input -> input.format() == Input.Format.HUBSPOT)) {
            followMerges(table, stored, erasures);
        }
        return erasures;
    }

    /**
     * Whether an erase covers this element of a record, under any settings that the table has read it with. An input that
     * has never run is yet to inherit the erases of other tables, so for it those count too.
     */
    public boolean isErased(Table table, InputRecord record, LogPlace place) {
        boolean isNew = RecordedTable.in(commits, table)
                .filter(recorded -> recorded.inputs().containsKey(place.input().toString()))
                .isEmpty();
        return erased.judge(record).erased().stream()
                .anyMatch(element ->
                        element.table().equals(table.name()) ? element.place().element() == place.element() : isNew);
    }

    /** An erase also takes the keys that were merged into its own. Until the job has done it, only the state names them. */
    private void followMerges(Table table, SavedKeys stored, TableErasures erasures) throws IOException {
        Optional<OrderProgress> progress = new JobProgress(commits).orderProgress();
        List<OrderHistory.Entry> done = orders.entries().stream()
                .filter(entry -> progress.filter(job -> job.hasDone(entry.order(), entry.offset()))
                        .isPresent())
                .toList();
        Map<Key, Erasure> followed = new OrderHistory(done, List.of()).erasures(table.name());
        Timeline timeline = new Timeline(table.rules());
        for (boolean more = true; more; ) {
            more = false;
            for (Key key : List.copyOf(erasures.keys())) {
                if (!erasures.of(key).equals(followed.put(key, erasures.of(key)))) {
                    more = true;
                    timeline.changes(
                            stored.timeline(new TableKey(table.name(), key).text())
                                    .open(),
                            page -> page.forEach(change -> erasures.meet(key, change)));
                }
            }
        }
    }
}
