package dev.retcon.mend.rebuild;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.mapping.Refit;
import dev.retcon.job.commit.Ledger;
import dev.retcon.job.commit.Mark;
import dev.retcon.job.commit.SavedEditions;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.settings.Parking;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.job.settings.SettingsSince;
import dev.retcon.job.settings.TablePast;
import dev.retcon.job.settings.TableSettings;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.connector.InputSource;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.erase.Heirs;
import dev.retcon.mend.rebuild.steps.CloseSearch;
import dev.retcon.mend.rebuild.steps.Losses;
import dev.retcon.mend.rebuild.steps.Scope;
import dev.retcon.mend.repair.Report;
import dev.retcon.mend.repair.SavedRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a rebuild settles before it starts Flink: whether it may, what it reads, and the ledger of the new state. */
final class Survey {
    private final Job job;
    private final Map<String, TopicFacts> topics;
    private final @Nullable SavedRun saved;
    private final boolean besideJob;
    private final Report report;
    private final Losses losses;
    private final Commits commits;
    private final Ledger old;
    private final Map<String, RecordedTable> tables;
    private final Map<String, Map<Integer, Long>> offsets = new HashMap<>();
    private final Map<String, Scope.Subject> subjects = new HashMap<>();
    private final List<Scope.Log> logs = new ArrayList<>();

    /**
     * @param saved null where the state is lost
     * @param besideJob whether to leave out the records that the state has not read, as a running job is about to
     */
    Survey(
            Job job,
            List<Table> chosen,
            Map<String, TopicFacts> topics,
            @Nullable SavedRun saved,
            boolean besideJob,
            Report report)
            throws IOException {
        this.job = job;
        this.topics = topics;
        this.saved = saved;
        this.besideJob = besideJob;
        this.report = report;
        losses = new Losses(job, report);
        commits = Commits.readStable(job);
        old = saved == null ? Ledger.of(Map.of(), Map.of()) : saved.ledger();
        tables = new HashMap<>(old.writtenUnder(commits));
        if (saved != null) {
            SavedEditions editions = saved.editions(job, commits);
            tables.replaceAll((name, recorded) -> editions.withOutputsInStep(job, name, recorded));
        }
        for (Table table : job.tables()) {
            if (chosen.stream().anyMatch(one -> one.name().equals(table.name()))) {
                choose(table);
            } else {
                carry(table);
            }
        }
    }

    /** @param newOrders gets each undo that must be given again, since its one key is now cleaned to another, and what new inputs inherit */
    Scope scope(Consumer<Order> newOrders) {
        OrderHistory orders = OrderLog.read(job);
        List<Undo> undos = new ArrayList<>(orders.undos());
        for (Undo undo : List.copyOf(undos)) {
            Scope.Subject subject = subjects.get(undo.table());
            if (subject != null && undo.onlyKey() != null) {
                Undo cleaned = undo.forKey(subject.table().name(), Refit.key(subject.table(), new Key(undo.onlyKey())));
                if (undos.stream().noneMatch(cleaned::repeats)) {
                    undos.add(cleaned);
                    newOrders.accept(cleaned);
                }
            }
        }
        List<Inheritance> inherited = new ArrayList<>(orders.all(Inheritance.class));
        List<Table> chosen =
                subjects.values().stream().map(Scope.Subject::table).toList();
        for (Order order : Heirs.of(job, commits, orders).ordersForRebuild(chosen, System.currentTimeMillis())) {
            newOrders.accept(order);
            if (order instanceof Inheritance inheritance) {
                inherited.add(inheritance);
            }
        }
        return new Scope(subjects, logs, undos, orders.all(Prune.class), inherited, topics, job.rejectedTopic());
    }

    /** Those of all tables, as the new state is to hold them. It reads the inputs that can have any. */
    Map<String, List<CloseRecord>> closeRecords(Scope scope) {
        return CloseSearch.renew(scope, new BrokerInputs(job), saved == null ? Map.of() : saved.closeRecords());
    }

    /** Of the new state. It is not below any that has been committed, so that the state counts as the newest. */
    long checkpoint() {
        return Math.max(Math.max(1, Mark.lastCheckpoint(Mark.allIn(commits))), saved == null ? 0 : saved.checkpoint());
    }

    Ledger ledger() {
        return Ledger.ofRebuilt(checkpoint(), tables, new Ledger.Rebuilt(old.marks(), offsets));
    }

    private void carry(Table table) throws IOException {
        if (!tables.containsKey(table.name()) && LostState.hasOutput(job, table)) {
            throw new Refusal(
                    "There is no state for the table " + table.name() + " either. Leave out --table to rebuild all.");
        }
        if (!old.agreesWith(commits)) {
            report.say("The state does not agree with what was committed, so the outputs of " + table.name()
                    + " are brought in line with it too, as by a repair.");
        }
        for (Input input : table.inputs()) {
            Map<Integer, Long> next = InputSource.offsets(splits(table, input));
            if (!next.isEmpty()) {
                offsets.put(input.id().path(table.name()), next);
            }
        }
    }

    private void choose(Table given) throws IOException {
        boolean hasState = tables.containsKey(given.name());
        boolean lost = !hasState && LostState.hasOutput(job, given);
        RecordedTable known = lost ? RecordedTable.in(commits, given).orElse(null) : tables.get(given.name());
        Table table = hasState && known != null ? known.sources().complete(given) : given;
        RecordedTable now = TableSettings.record(table, topics);
        RecordedTable before = known == null ? now : known;
        SettingsEdit edits = new SettingsEdit(table.name(), before, now);
        edits.requireSameKeys();
        edits.requirePrunedSourcesKept(TablePast.of(job, table, commits)::isPruned);
        if (lost) {
            new LostState(job, table, before, now, commits).requireWhole(losses);
        } else {
            edits.replacedInputs().forEach(topic -> losses.unread("the topic " + topic + " was deleted and made anew"));
        }
        tables.put(table.name(), now.withOutputs(before.outputs()));
        subjects.put(table.name(), Scope.Subject.of(table, hasState, before, edits));
        for (String topic : table.inputs().stream().map(Input::topic).distinct().toList()) {
            logs.add(log(table, topic, lost, edits.replacedInputs().contains(topic)));
        }
    }

    private Scope.Log log(Table table, String topic, boolean lost, boolean replaced) throws IOException {
        Map<Integer, Long> next = new BrokerInputs(job).ends(topic);
        Map<InputId, Map<Integer, Long>> read = new HashMap<>();
        for (Input input : table.inputs().stream()
                .filter(each -> each.topic().equals(topic))
                .toList()) {
            offsets.put(input.id().path(table.name()), next);
            Map<Integer, Long> committed = new JobProgress(commits).offsets(table.name(), input.id());
            if (lost) {
                read.put(input.id(), committed.isEmpty() ? next : committed);
            } else if (!replaced) {
                List<byte[]> splits = splits(table, input);
                // An input that is back in the job file has no splits.
                read.put(input.id(), splits.isEmpty() ? committed : InputSource.offsets(splits));
                if (besideJob && !splits.isEmpty()) {
                    Map<Integer, Long> stored = InputSource.offsets(splits);
                    next.replaceAll((partition, end) -> Math.min(end, stored.getOrDefault(partition, 0L)));
                }
                if (splits.isEmpty() && saved != null) {
                    splits = InputSource.splitsAt(topic, Parking.offsets(commits, table, input, topics));
                }
                InputSource.losses(job, splits).forEach(losses::unread);
            }
        }
        return new Scope.Log(
                table,
                topic,
                next,
                read,
                replaced,
                table.inputsOf(topic).stream().allMatch(input -> SettingsSince.otherThanNow(commits, table, input)
                        .isEmpty()));
    }

    private List<byte[]> splits(Table table, Input input) throws IOException {
        return saved == null ? List.of() : saved.splits(table, input);
    }
}
