package dev.retcon.mend.purge;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.Milestone;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.job.settings.JobDigest;
import dev.retcon.job.settings.Mappings;
import dev.retcon.kafka.client.TopicUse;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.mend.erase.ErasedRecords;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/**
 * One purge of the embedded broker. It goes by the orders that the job has carried out and the records that it has read,
 * so the job may go on during the search.
 *
 * <p>After a new erase or prune, the topics of its table are searched whole. Otherwise only new input is.
 */
public final class Purge {
    private static final OrderProgress NO_PROGRESS = new OrderProgress(0, 1, 0, Set.of(), Set.of(), false, 0);

    private static final int HEAP_SHARE = 6;

    private final Job job;
    private final JobDigest digest;
    private final PurgeLedger ledger;
    private final JobProgress committed;
    private final OrderProgress progress;
    private final Map<String, Mappings> mappings;
    private final OrderHistory done;
    private final ErasedRecords erased;

    /** Those that no purge has dealt with. */
    private final OrderHistory fresh;

    private final List<Edits> edits = new ArrayList<>();
    private final Map<String, String> topicIds = new HashMap<>();
    private final Set<PurgeLedger.Held> held;
    private Map<String, Long> olderRecords;
    private final Map<String, Map<Integer, Long>> searched;

    public Purge(Job job, JobDigest digest, PurgeLedger ledger, Commits commits, OrderHistory orders) {
        this.job = job;
        this.digest = digest;
        this.ledger = ledger;
        committed = new JobProgress(commits);
        progress = committed.orderProgress().orElse(NO_PROGRESS);
        done = only(orders, entry -> progress.hasDone(entry.order(), entry.offset()));
        fresh = only(
                done,
                entry -> !(entry.order() instanceof Receipt)
                        && ledger.purged(entry.order(), entry.offset()).isEmpty());
        mappings = Mappings.byTable(job, commits, orders);
        erased = new ErasedRecords(mappings, done);
        olderRecords = ledger.olderRecords();
        held = new HashSet<>(ledger.held());
        searched = new HashMap<>(ledger.searched());
    }

    /** Whether an order takes values out of a table for good. */
    public static boolean isReason(Order order) {
        return order instanceof Erase || order instanceof Prune;
    }

    /** Whether this long has passed since the last purge, or else since the first reason for one. */
    public boolean isDueAfter(Duration pause) {
        long since = ledger.at() > 0
                ? ledger.at()
                : fresh.all(Order.class).stream()
                        .filter(Purge::isReason)
                        .mapToLong(Order::at)
                        .min()
                        .orElse(Long.MAX_VALUE);
        return since <= System.currentTimeMillis() - pause.toMillis();
    }

    /**
     * Finds the records to change, with the broker up.
     *
     * @param data the broker's log folder
     * @return how many there are
     */
    public long search(Path data, PurgeProgress reports) {
        PurgeReader reader = new PurgeReader(job, reports);
        RejectedPurge rejections = new RejectedPurge();
        topicIds.putAll(Topics.all(job));
        PrunedRecords pruned = new PrunedRecords(
                job, done, erased, topicIds, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
        if (!fresh.horizons().isEmpty()) {
            pruned.search((topic, out) -> reader.committed(readEnds(topic, reader), out));
        }
        for (String topic : erased.topics()) {
            if (topicIds.containsKey(topic)) {
                edits.add(searchInput(topic, topicIds.get(topic), reader, rejections, pruned));
            }
        }
        // Only the input record tells whose a rejection is. So rejections are purged first, in case of a kill.
        edits.add(0, rejections.search(job.rejectedTopic(), reader));
        job.tables().forEach(table -> table.outputs().forEach(output -> searchOutput(table, output, reader, pruned)));
        // The search of a log of current rows goes by the old input records, so those are emptied last.
        if (!fresh.horizons().isEmpty()) {
            pruned.topics().forEach(topic -> edits.add(searchNeedless(topic, reader, pruned)));
            olderRecords = pruned.staying();
        }
        new SegmentFiles(data, () -> {}).deleteReplaced();
        return count();
    }

    /** Changes what the search has found, with the broker down. */
    public void rewrite(Path data, PurgeProgress reports) {
        long all = count();
        SegmentFiles files = new SegmentFiles(data, () -> reports.changed(all));
        edits.forEach(each -> each.applyTo(files));
    }

    /** The ledger once the records are changed. */
    public PurgeLedger ledger() {
        long now = System.currentTimeMillis();
        List<Milestone> purges = new ArrayList<>(ledger.purges());
        if (!fresh.entries().isEmpty()) {
            purges.add(new Milestone(0, progress, now));
        }
        return new PurgeLedger(purges, searched, held, olderRecords, unknownTopics(), digest.hex(), now);
    }

    private Edits searchInput(
            String topic, String id, PurgeReader reader, RejectedPurge rejections, PrunedRecords pruned) {
        if (needsWholeSearch(topic)) {
            searched.remove(id);
            held.removeIf(each -> each.topic().equals(topic));
        }
        Map<TopicPartition, Long> from = new HashMap<>();
        Map<TopicPartition, Long> ends = readEnds(topic, reader);
        Map<Integer, Long> next = new HashMap<>(searched.getOrDefault(id, Map.of()));
        ends.forEach((partition, end) -> {
            from.put(partition, next.getOrDefault(partition.partition(), 0L));
            next.merge(partition.partition(), end, Math::max);
        });
        searched.put(id, next);

        InputPurge purge = new InputPurge(job, topic, erased);
        Edits found = new Edits(topic, record -> {
            InputPurge.Result again = purge.purge(record);
            return again == null || again.left() == null ? record : again.left();
        });
        reader.all(from, ends, record -> {
            InputPurge.Result result = purge.purge(record);
            if (result != null) {
                held.addAll(pruned.isNeedless(record) ? Set.of() : result.held());
                rejections.note(record, result.keepsRejection());
                if (result.left() != null) {
                    found.add(record);
                }
            }
        });
        return found;
    }

    private Edits searchNeedless(String topic, PurgeReader reader, PrunedRecords pruned) {
        Edits found = new Edits(topic, new InputPurge(job, topic, erased)::emptied);
        reader.committed(readEnds(topic, reader), record -> {
            if (pruned.isNeedless(record)) {
                found.add(record);
            }
        });
        return found;
    }

    private void searchOutput(Table table, Output output, PurgeReader reader, PrunedRecords pruned) {
        Set<Key> keys = fresh.erasures(table.name()).keySet();
        Horizon horizon =
                fresh.horizons().containsKey(table.name()) ? done.horizons().get(table.name()) : null;
        OutputPurge purge = new OutputPurge(job, table, output);
        if (!keys.isEmpty()) {
            edits.add(purge.search(new ErasedRows(purge, keys), reader));
        }
        if (horizon != null) {
            edits.add(purge.search(
                    PrunedRows.of(purge, table, output, horizon, key -> pruned.lastArrival(table, key)), reader));
        }
    }

    /** A record that a table has held back may be free after an edit of the job file, or after any order. */
    private boolean needsWholeSearch(String topic) {
        boolean holds = held.stream().anyMatch(each -> each.topic().equals(topic));
        return (holds
                        && (!digest.matches(ledger.jobDigest())
                                || !fresh.entries().isEmpty()))
                || fresh.all(Erase.class).stream().anyMatch(erase -> hasRead(erase.table(), topic));
    }

    private boolean hasRead(String table, String topic) {
        Mappings ways = mappings.get(table);
        return ways != null
                && ways.all().stream().anyMatch(way -> way.input().topic().equals(topic));
    }

    /** How far all tables have read a topic. */
    private Map<TopicPartition, Long> readEnds(String topic, PurgeReader reader) {
        Map<TopicPartition, Long> ends = new HashMap<>(reader.ends(topic));
        for (Table table : job.tables()) {
            for (Input input : table.inputsOf(topic)) {
                Map<Integer, Long> read = committed.offsets(table.name(), input.id());
                ends.replaceAll((partition, end) -> Math.min(end, read.getOrDefault(partition.partition(), 0L)));
            }
        }
        return ends;
    }

    private Set<String> unknownTopics() {
        Set<String> unknown = new TreeSet<>(topicIds.keySet());
        TopicUse.of(job).forEach(use -> unknown.remove(use.topic()));
        unknown.removeAll(erased.topics());
        return unknown;
    }

    private static OrderHistory only(OrderHistory orders, Predicate<OrderHistory.Entry> fits) {
        return new OrderHistory(orders.entries().stream().filter(fits).toList(), List.of());
    }

    private long count() {
        return edits.stream().mapToLong(Edits::count).sum();
    }
}
