package dev.retcon.read;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.InputTopics;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.mapping.KeyedChange;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.ReadOffset;
import dev.retcon.job.settings.RecordedSources;
import dev.retcon.job.settings.SettingsSince;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.TopicHistory;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import dev.retcon.read.explain.Explanation;
import dev.retcon.read.explain.FoundChange;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Finds all that a table's inputs and the orders say of one key, for where no state can be reached. */
public final class KeySearch {
    private final Job job;
    private final Table table;
    private final Key key;
    private final Consumer<String> progress;
    private final Commits commits;
    private final Map<String, TopicFacts> topics;
    private final Explanation explanation;
    private final OrderHistory history;
    private final UndoIndex undos;

    private final List<FoundChange> found = new ArrayList<>();
    private final Set<LogPlace> readOtherwise = new HashSet<>();
    private boolean incomplete;

    private KeySearch(Job job, String table, Key key, Consumer<String> progress) {
        this.job = job;
        this.key = key;
        this.progress = progress;
        commits = Commits.readStable(job);
        topics = Topics.inspect(job);
        this.table = RecordedSources.withFormerInputs(job, commits).table(table);
        history = OrderLog.read(job);
        undos = UndoIndex.of(history.undos(), TopicFacts.ids(topics));
        StandingOrders orders = new StandingOrders(Map.of(table, this.table.rules()), TopicFacts.ids(topics));
        orders.resume(Map.of(), history);
        explanation = new Explanation(this.table, key, orders, true, InstantSource.system());
    }

    /** @param job with a broker that can be reached */
    public static Explanation explain(Job job, Table table, Key key, Consumer<String> progress) {
        return new KeySearch(job, table.name(), key, progress).run();
    }

    private Explanation run() {
        explanation.note(
                "No state of the job can be reached, so the inputs were read instead. --from names a savepoint.");
        found.addAll(FoundChange.ofErases(history, table.name(), key));
        table.inputs().stream()
                .map(Input::topic)
                .distinct()
                .filter(topics::containsKey)
                .forEach(this::read);
        table.rules().sources().byInput().keySet().stream()
                .filter(id ->
                        table.inputs().stream().noneMatch(input -> input.id().equals(id)))
                .forEach(id -> lacks("The input " + id + " has left the job file"));
        FoundChange.asArrived(found).forEach(explanation::add);
        // An erase that was only put on record is listed just where no record or command gives it any more.
        Optional.ofNullable(history.erasures(table.name()).get(key))
                .ifPresent(erasure -> explanation.erase(erasure.change(LogPlace.UNSTAMPED)));
        if (!readOtherwise.isEmpty()) {
            explanation.note("The job may have read some of these records under other settings. They are explained"
                    + " under the present ones, as `retcon rebuild` would apply them.");
        }
        if (incomplete || !readOtherwise.isEmpty()) {
            withholdWhatMayBeErased();
        }
        return explanation;
    }

    private void read(String topic) {
        if (TopicHistory.hasLostRecords(job.kafka(), topic)) {
            lacks("Part of the input " + topic + " has expired");
        } else if (TopicHistory.mayBeCompacted(job.kafka(), topic)) {
            lacks("Part of the input " + topic + " may have been compacted away");
        }
        InputTopics inputs = new BrokerInputs(job);
        ReadProgress read = new ReadProgress(progress);
        new TopicDecoder(table, topic, history.all(Inheritance.class)).scan(inputs, inputs.ends(topic), decoded -> {
            take(decoded);
            read.count(topic);
            return true;
        });
    }

    /** Keeps what one record says of the key. */
    private void take(DecodedRecord decoded) {
        for (KeyedChange keyed : decoded.changes()) {
            if (keyed.key().equals(key)) {
                found.add(describe(decoded, keyed.change()));
            }
        }
        for (CloseRecord closeRecord : decoded.closeRecords()) {
            explanation.add(closeRecord, describe(decoded, closeRecord.end()));
        }
        for (Rejection rejection : decoded.rejections()) {
            if (rejection.entities().contains(key)) {
                explanation.add(rejection, decoded.record().header(InputRecord.FILE_HEADER));
            }
        }
    }

    private FoundChange describe(DecodedRecord decoded, Change change) {
        LogPlace place = change.position().place();
        Input input = decoded.inputAt(place);
        long next = new JobProgress(commits)
                .offset(table, input, place.partition())
                .map(ReadOffset::offset)
                .orElse(0L);
        String topicId = Objects.requireNonNull(topics.get(input.topic())).id();
        boolean unread = place.offset() >= next;
        if (!unread && !SettingsSince.holds(commits, table, input, topicId, place.partition(), place.offset())) {
            readOtherwise.add(place);
        }
        Undo undo = undos.coveringFresh(table.name(), key, change);
        return new FoundChange(
                change, decoded.record().header(InputRecord.FILE_HEADER), undo == null ? null : undo.id(), unread);
    }

    private void lacks(String cause) {
        incomplete = true;
        explanation.note(cause + ". The table keeps those changes, but they are not listed or counted here.");
    }

    /**
     * An erase's own record may be gone, or an edit may have shifted records from under it. The table itself then tells:
     * it has no version from before an erase.
     */
    private void withholdWhatMayBeErased() {
        long firstVersion = firstVersion();
        long lastErase = found.stream()
                .filter(one -> one.change().kind() == Change.Kind.ERASE)
                .mapToLong(one -> one.place().arrival())
                .max()
                .orElse(Long.MIN_VALUE);
        explanation.withhold(change -> change.kind() != Change.Kind.ERASE
                && (change.position().time() < firstVersion
                        || (readOtherwise.contains(change.position().place())
                                && change.position().place().arrival() <= lastErase)));
    }

    /** Without a history, nothing vouches for any time. */
    private long firstVersion() {
        if (table.outputs().stream().noneMatch(output -> output.rows() == Output.Rows.HISTORY)) {
            return Long.MAX_VALUE;
        }
        List<Cells> versions = new CommittedRows(job, progress)
                .of(table, new Query(View.HISTORY, key, null, false))
                .rows();
        Long from =
                versions.isEmpty() ? null : TimeText.read(table.timeType(), new Validity(table).from(versions.get(0)));
        return from == null ? Long.MAX_VALUE : from;
    }
}
