package dev.retcon.job;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.commit.Admission;
import dev.retcon.job.commit.Baseline;
import dev.retcon.job.commit.MarkOperator;
import dev.retcon.job.commit.RepairNote;
import dev.retcon.job.settings.Mappings;
import dev.retcon.job.settings.Parking;
import dev.retcon.job.settings.RecordedSources;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.erase.Heirs;
import dev.retcon.mend.erase.Legacy;
import dev.retcon.output.RejectionWriter;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One submission of a job, as every operator sees it.
 *
 * @param id when it was submitted, in epoch milliseconds
 * @param local whether it keeps its state in a state folder
 * @param topics as they were then
 * @param revisionFloor the highest {@code _revision} of a repair, whose machine's clock may be ahead of the job's
 * @param parked the offsets at which an input starts after a rebuild or a return to the job file, by {@link InputId#path}
 * @param heirs the paths of the inputs that came after an erase of their records
 */
public record Submission(
        long id,
        Job job,
        boolean local,
        Map<String, TopicFacts> topics,
        long revisionFloor,
        Baseline baseline,
        Map<String, Map<Integer, Long>> parked,
        Set<String> heirs)
        implements Serializable {
    /** Checks and creates the topics, and reads what the job must know before it is wired. */
    public static Submission prepare(Job job, boolean local) {
        Map<String, TopicFacts> topics = Topics.prepare(job);
        Commits commits = BrokerFaults.guard(job.kafka(), () -> Commits.readStable(job));
        // An order of a newer release is refused here, before a task fails on it.
        OrderHistory orders = BrokerFaults.guard(job.kafka(), () -> OrderLog.read(job));
        List<Order> inherited = BrokerFaults.guard(job.kafka(), () -> inherit(job, commits, orders));
        Map<String, Map<Integer, Long>> parked = new HashMap<>();
        job.tables().forEach(table -> table.inputs()
                .forEach(input ->
                        parked.put(input.id().path(table.name()), Parking.offsets(commits, table, input, topics))));
        RepairNote.in(commits).map(RepairNote::rebuilt).ifPresent(rebuilt -> parked.putAll(rebuilt.offsets()));
        parked.values().removeIf(Map::isEmpty);
        return new Submission(
                System.currentTimeMillis(),
                RecordedSources.withFormerInputs(job, commits),
                local,
                topics,
                RepairNote.in(commits).map(RepairNote::revision).orElse(0L),
                Baseline.of(job, commits),
                parked,
                Stream.concat(orders.entries().stream().map(OrderHistory.Entry::order), inherited.stream())
                        .flatMap(order -> order instanceof Inheritance heir
                                ? Stream.of(InputId.parse(heir.input()).path(heir.table()))
                                : Stream.empty())
                        .collect(Collectors.toSet()));
    }

    /** Gives the orders by which erases hold in new tables and inputs. The tasks read them before their first record. */
    private static List<Order> inherit(Job job, Commits commits, OrderHistory orders) {
        List<Order> inherited = Heirs.of(job, commits, orders).orders(System.currentTimeMillis());
        if (!inherited.isEmpty()) {
            OrderLog.append(job, inherited);
        }
        return inherited;
    }

    /** The erases that an input inherits; null if there are none, as for nearly every input. */
    @Nullable
    Legacy legacy(Table table, Input input) {
        if (!heirs.contains(input.id().path(table.name()))) {
            return null;
        }
        return BrokerFaults.inJob(job.kafka(), () -> {
            OrderHistory orders = OrderLog.read(job);
            return Legacy.of(table, input, Mappings.byTable(job, Commits.readStable(job), orders), orders);
        });
    }

    public Admission admission() {
        return new Admission(job, topics, baseline, !parked.isEmpty());
    }

    public MarkOperator markOperator() {
        return new MarkOperator(job, admission(), id, local);
    }

    public RejectionWriter rejectionWriter() {
        String topic = job.rejectedTopic();
        return new RejectionWriter(
                topic, Objects.requireNonNull(topics.get(topic)).maxRecordBytes());
    }
}
