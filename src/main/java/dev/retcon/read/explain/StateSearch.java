package dev.retcon.read.explain;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.mapping.KeyedChange;
import dev.retcon.input.mapping.Refit;
import dev.retcon.job.settings.RecordedSources;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.mend.erase.TableErasures;
import dev.retcon.mend.repair.Outstanding;
import dev.retcon.mend.repair.SavedRun;
import dev.retcon.state.RawTimeline;
import dev.retcon.state.savepoint.SavedKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Explains a key from a saved state. The topics add what no state holds: the names of files, and the records that were
 * undone, rejected or not read yet. No input is read from its start.
 */
public final class StateSearch {
    private final Job job;
    private final Table table;
    private final Key key;
    private final SavedRun saved;
    private final Map<String, String> topicIds;
    private final Outstanding outstanding;
    private final OrderHistory history;
    private final UndoIndex undos;
    private final Map<Replay.ChangeId, FoundChange> found = new HashMap<>();

    /** The records of this key that were decoded here. Nothing has yet held them against the erases. */
    private final Map<LogPlace, InputRecord> decoded = new HashMap<>();

    private final Map<LogPlace, Rejection> rejections = new TreeMap<>();
    private final Map<CloseRecord, FoundChange> closes = new LinkedHashMap<>();

    private StateSearch(Job job, String table, Key key, SavedRun saved) {
        this.job = job;
        this.key = key;
        this.saved = saved;
        Commits commits = Commits.readStable(job);
        Map<String, TopicFacts> topics = Topics.inspect(job);
        this.table = RecordedSources.withFormerInputs(job, commits).table(table);
        topicIds = TopicFacts.ids(topics);
        outstanding = new Outstanding(job, saved, commits, topics);
        history = outstanding.orders();
        undos = UndoIndex.of(history.undos(), topicIds);
    }

    /**
     * @param job with a broker that can be reached
     * @param work a folder for working files
     */
    public static Explanation explain(Job job, Table table, Key key, SavedRun saved, Path work) {
        try (SavedKeys keys = saved.keys(work);
                RecordFinder records = new RecordFinder(job)) {
            return new StateSearch(job, table.name(), key, saved).run(keys, records);
        } catch (IOException e) {
            throw saved.unreadable(e);
        }
    }

    private Explanation run(SavedKeys keys, RecordFinder records) throws IOException {
        RawTimeline stored = keys.timeline(new TableKey(table.name(), key).text());
        Explanation explanation = new Explanation(table, key, orders(), InstantSource.system(), stored::open);
        takeStored(stored.open());
        TableErasures erasures = outstanding.read(table, keys, this::takeUnread);
        takeUndone(records);
        new RejectionSearch(job, table, key).run(this::takeRejected);
        FoundChange.ofErases(history, table.name(), key).forEach(erase -> add(erase.change(), null, false));

        Provenance provenance = new Provenance(history.receipts(), decoded);
        provenance.fetch(found.values().stream().map(FoundChange::place).toList(), rejections.keySet(), records);
        FoundChange.asArrived(found.values()).forEach(one -> explanation.add(one.from(provenance.file(one.place()))));
        closes.forEach(explanation::add);
        rejections.values().stream()
                .map(provenance::stamped)
                .forEach(rejection -> explanation.add(rejection, provenance.file(rejection.place())));
        erasures.erasesOf(key).forEach(explanation::erase);
        decoded.entrySet().removeIf(one -> !outstanding.isErased(table, one.getValue(), one.getKey()));
        explanation.withhold(decoded.keySet());
        return explanation;
    }

    private StandingOrders orders() {
        StandingOrders orders = new StandingOrders(Map.of(table.name(), table.rules()), topicIds);
        orders.add(table.name(), saved.closeRecords().getOrDefault(table.name(), List.of()));
        orders.resume(Map.of(), history);
        return orders;
    }

    private void takeStored(PageStore store) {
        Consumer<Change> take = change -> add(change.unmoved(), undos.coveringStored(table.name(), key, change), false);
        new Timeline(table.rules()).changes(store, page -> page.forEach(take));
        Waiting.in(store).stream().map(Waiting::change).forEach(take);
    }

    private void takeUnread(DecodedRecord record) {
        for (Change change : changesIn(record)) {
            decoded.put(change.position().place(), record.record());
            add(change, undos.coveringFresh(table.name(), key, change), true);
        }
        String file = record.record().header(InputRecord.FILE_HEADER);
        record.closeRecords().forEach(close -> closes.put(close, new FoundChange(close.end(), file, null, true)));
        for (Rejection rejection : record.rejections()) {
            if (rejection.entities().contains(key)) {
                decoded.put(rejection.place(), record.record());
                rejections.put(rejection.place(), rejection);
            }
        }
    }

    private void takeUndone(RecordFinder records) {
        history.all(Undo.class).stream()
                .filter(this::mayReachKey)
                .collect(Collectors.toMap(Undo::id, Undo::spans, (one, same) -> one))
                .values()
                .stream()
                .flatMap(List::stream)
                .filter(span -> span.topicId().equals(topicIds.get(span.topic())))
                .forEach(span -> {
                    TopicDecoder decoder = new TopicDecoder(table, span.topic(), history.all(Inheritance.class));
                    records.read(span, record -> takeUndone(decoder.decode(record)));
                });
    }

    private void takeUndone(DecodedRecord record) {
        for (Change change : changesIn(record)) {
            Undo undo = undos.coveringFresh(table.name(), key, change);
            if (undo != null) {
                decoded.put(change.position().place(), record.record());
                add(change, undo, false);
            }
        }
    }

    /** An undo names its keys as they were spelled then, and a rebuild may have cleaned them since. */
    private boolean mayReachKey(Undo undo) {
        List<String> keys = undo.visits().get(table.name());
        return undo.concerns(table.name(), table.rules())
                && (keys == null
                        || keys.stream()
                                .map(Key::new)
                                .anyMatch(named -> named.equals(key)
                                        || Refit.key(table, named).equals(key)));
    }

    /** The rejected topic also has those that a rebuild has accepted since, and those that were found unread above. */
    private void takeRejected(Rejection rejection, boolean stillRejected) {
        Predicate<LogPlace> sameRecord =
                place -> place.input().equals(rejection.place().input())
                        && place.partition() == rejection.place().partition()
                        && place.offset() == rejection.place().offset();
        boolean accepted = !stillRejected
                && found.values().stream().map(FoundChange::place).anyMatch(sameRecord);
        if (!accepted
                && decoded.keySet().stream().filter(rejections::containsKey).noneMatch(sameRecord)) {
            rejections.put(rejection.place(), rejection);
        }
    }

    private List<Change> changesIn(DecodedRecord record) {
        return record.changes().stream()
                .filter(keyed -> keyed.key().equals(key))
                .map(KeyedChange::change)
                .toList();
    }

    private void add(Change change, @Nullable Undo undo, boolean unread) {
        found.putIfAbsent(
                Replay.ChangeId.of(change), new FoundChange(change, null, undo == null ? null : undo.id(), unread));
    }
}
