package dev.retcon.mend.prune;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.orders.Extract;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * Tells the records of the orders topic that nothing needs any longer, so that the topic stops growing too. An erase is never
 * among them.
 */
public final class OutdatedOrders implements Predicate<Order> {
    private final Job job;
    private final Map<String, Horizon> horizons;
    private final Set<String> receipts = new HashSet<>();
    private final Set<String> undos = new HashSet<>();

    /**
     * @param isDone whether the job has taken an undo to every table that has state
     * @param isGone whether a span's topic no longer holds any of its records
     */
    public OutdatedOrders(Job job, OrderHistory history, Predicate<OrderHistory.Entry> isDone, Predicate<Span> isGone) {
        this.job = job;
        horizons = history.horizons();
        List<Receipt> all = history.receipts();
        all.stream().filter(this::isOld).forEach(receipt -> receipts.add(receipt.name()));
        Extract.stillNeeded(history.standingReceipts(job.rules())).forEach(receipt -> receipts.remove(receipt.name()));
        Set<String> staying = all.stream()
                .map(Receipt::name)
                .filter(name -> !receipts.contains(name))
                .collect(Collectors.toSet());
        Set<String> unfinished = history.entries().stream()
                .filter(isDone.negate())
                .map(entry -> entry.order().id())
                .collect(Collectors.toSet());
        history.undos().stream()
                .filter(undo -> !unfinished.contains(undo.id()) && Collections.disjoint(undo.files(), staying))
                .filter(undo ->
                        undo.spans().stream().allMatch(span -> !mayVoidACloseIn(span.topic()) && isGone.test(span)))
                .forEach(undo -> undos.add(undo.id()));
    }

    /** On the job's broker. A table that has state and is not in the job file has yet to meet every undo. */
    public static OutdatedOrders of(Job job) {
        Commits commits = Commits.readStable(job);
        boolean hasAllTables = commits.all(CommitRecords.settingsKey(""), RecordedTable.class).keySet().stream()
                .allMatch(key ->
                        job.tables().stream().anyMatch(table -> key.equals(CommitRecords.settingsKey(table.name()))));
        Optional<OrderProgress> progress =
                new JobProgress(commits).orderProgress().filter(any -> hasAllTables);
        Map<String, TopicFacts> topics = Topics.inspect(job);
        Map<String, Map<TopicPartition, Long>> starts = new HashMap<>();
        Predicate<Span> isGone = span -> topics.get(span.topic()) != null
                && (!topics.get(span.topic()).id().equals(span.topicId())
                        || span.last()
                                < starts.computeIfAbsent(span.topic(), topic -> TopicReader.starts(job.kafka(), topic))
                                        .getOrDefault(new TopicPartition(span.topic(), span.partition()), 0L));
        return new OutdatedOrders(
                job,
                OrderLog.read(job),
                entry -> progress.filter(soFar -> soFar.hasDone(entry.order(), entry.offset()))
                        .isPresent(),
                isGone);
    }

    @Override
    public boolean test(Order order) {
        if (order instanceof Prune prune) {
            Horizon now = horizons.get(prune.table());
            return now != null && prune.time() <= now.time() && prune.at() < now.arrivedBy();
        }
        return order instanceof Receipt receipt
                ? receipts.contains(receipt.name())
                : order instanceof Undo && undos.contains(order.id());
    }

    /** The close is in the state, and would hold again without its undo. */
    private boolean mayVoidACloseIn(String topic) {
        return job.tables().stream()
                .flatMap(table -> table.inputsOf(topic).stream())
                .anyMatch(Input::mayClose);
    }

    private boolean isOld(Receipt receipt) {
        List<Table> readers = job.tables().stream()
                .filter(table -> !table.inputsOf(receipt.topic()).isEmpty())
                .toList();
        return !readers.isEmpty()
                && readers.stream()
                        .allMatch(table -> timeOf(receipt, table)
                                < horizons.getOrDefault(table.name(), Horizon.NONE)
                                        .time());
    }

    /** When the file was loaded. Numbers have no clock, so there only an extract has a time: when it was taken. */
    private static long timeOf(Receipt receipt, Table table) {
        if (table.timeType() == TimeType.NUMBER) {
            return receipt.part() == null ? Long.MAX_VALUE : receipt.part().time();
        }
        return Moment.of(Instant.ofEpochMilli(receipt.at()), table.timeType(), ZoneOffset.UTC)
                .time();
    }
}
