package dev.retcon.mend.move;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Order;
import dev.retcon.job.commit.RepairNote;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsCheck;
import dev.retcon.job.settings.SettingsSince;
import dev.retcon.kafka.client.TopicHistory;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.rebuild.Transplant;
import dev.retcon.mend.repair.Repair;
import dev.retcon.mend.repair.Report;
import dev.retcon.mend.repair.SavedRun;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Takes a stopped job to another broker. It copies the orders, makes a state that holds nothing of the old broker's
 * topics, and has a repair fill the new outputs from that. The old broker and the old state are only read, so after a crash
 * it can be run again.
 */
public final class Move {
    private final Job source;
    private final Job target;
    private final String state;
    private final Commits commits;
    private final Map<String, RecordedTable> tables;

    /**
     * Refuses a move that would lose anything, on either side.
     *
     * @param source the job on the broker that it leaves
     * @param target the same job on the other one
     */
    public Move(Job source, Job target, String state) {
        this.source = source;
        this.target = target;
        this.state = state;
        commits = Commits.readStable(source);
        tables = new SavedRun(state).ledger().writtenUnder(commits);
        requireUnused();
        SettingsCheck.rehearse(source, commits);
        source.tables().forEach(this::requireAllRead);
    }

    /** Returns the path of the savepoint that the job must go on from, which lies in this folder. */
    public String write(Supplier<StreamExecutionEnvironment> environments, String folder) throws Exception {
        Topics.prepare(target);
        copyOrders();
        // They tell what settings the stored changes were read with. Their offsets count only for the old topics' ids.
        Commits.write(target, commits.all(CommitRecords.SINCE, SettingsSince.class));
        Path savepoint = new Path(folder, "moved-" + UUID.randomUUID());
        long revision = Math.max(
                new SavedRun(state).revision(),
                RepairNote.in(commits).map(RepairNote::revision).orElse(0L));
        Transplant.write(environments.get(), target, state, tables, revision, savepoint);
        // Every row is missing there, which is nothing to list.
        new Repair(
                        environments.get(),
                        target,
                        savepoint.toString(),
                        new Report(Report.Format.TEXT, row -> {}, message -> {}))
                .write();
        return savepoint.toString();
    }

    /** The repair would take out the rows of whoever else has written to the outputs. */
    private void requireUnused() {
        Commits there = Commits.readStable(target);
        if (!new JobProgress(there).runs().isEmpty()) {
            throw new Refusal("A job named " + target.name() + " has already run on "
                    + target.kafka().broker()
                    + ". If that is this job, it has moved. If it is another, give this one other topics.");
        }
        boolean triedBefore = RepairNote.in(there).isPresent();
        for (Table table : target.tables()) {
            for (Output output : table.outputs()) {
                if (!triedBefore && TopicHistory.hasHadRecords(target.kafka(), output.topic())) {
                    throw new Refusal("The topic " + output.topic() + " on "
                            + target.kafka().broker() + " has had records. Name a new topic for that output.");
                }
            }
        }
    }

    /** An input that the job file has just lost counts too, as it does where a topic has another name on the new broker. */
    private void requireAllRead(Table table) {
        Set<String> inputs = new TreeSet<>();
        table.inputs().stream().map(Input::id).forEach(input -> inputs.add(input.toString()));
        RecordedTable recorded = tables.get(table.name());
        if (recorded != null) {
            inputs.addAll(recorded.inputs().keySet());
        }
        for (InputId input : inputs.stream().map(InputId::parse).toList()) {
            Map<Integer, Long> read = new JobProgress(commits).offsets(table.name(), input);
            if (TopicReader.hasRecords(
                    source.kafka(),
                    BrokerInputs.byPartition(input.topic(), read),
                    TopicReader.stableEnds(source.kafka(), input.topic()))) {
                throw new Refusal(
                        "The table " + table.name() + " has not read all of " + input.topic() + " on the embedded"
                                + " broker, and those records would stay behind. Take kafka out of the job file, run"
                                + " `retcon run JOB --once`, and put it back.");
            }
        }
    }

    /** All go in one transaction, so an id that is there already is there with all its records. */
    private void copyOrders() {
        Set<String> there =
                OrderLog.read(target).all(Order.class).stream().map(Order::id).collect(Collectors.toSet());
        List<Order> orders = OrderLog.read(source).all(Order.class).stream()
                .filter(order -> !there.contains(order.id()))
                .map(Order::leftBehind)
                .toList();
        OrderLog.append(target, orders);
    }
}
