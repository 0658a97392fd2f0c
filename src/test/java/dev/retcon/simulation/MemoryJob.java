package dev.retcon.simulation;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Paging;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.input.DecodedRecord;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.mend.rebuild.steps.Finding;
import dev.retcon.mend.rebuild.steps.Scope;
import dev.retcon.mend.repair.MemoryRepair;
import dev.retcon.mend.undo.Choice;
import dev.retcon.mend.undo.Footprint;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.RejectionWriter;
import dev.retcon.output.Revisions;
import dev.retcon.reference.Settings;
import dev.retcon.state.Documents;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The product's decoders, engine, stored formats and writers, and its undo, repair and rebuild, without Flink or Kafka.
 */
public final class MemoryJob implements Product {
    private final Paging paging;
    private final MemoryTopics topics = new MemoryTopics();
    private final List<OrderHistory.Entry> orders = new ArrayList<>();
    private final List<InputRecord> rejected = new ArrayList<>();

    /** By table, the settings that its state was written under. */
    private final Map<String, RecordedTable> recorded = new HashMap<>();

    private final MemoryErases erases = new MemoryErases(topics);
    private final MemorySources sources = new MemorySources(topics);
    private final Revisions revisions = new Revisions(0);
    private final MemoryEditions editions = new MemoryEditions(revisions);
    private final MemoryRepair outputs = new MemoryRepair();

    /** Empty while the job is stopped. */
    private final List<MemorySubtask> subtasks = new ArrayList<>();

    private Job job;

    /** By table, its settings in the job file. */
    private Map<String, RecordedTable> listed;

    private MemoryState state = new MemoryState();
    private Written written = nothingWritten();
    private int parallelism = 1;
    private int ordersTaken;
    private long now;

    public MemoryJob(Paging paging) {
        this.paging = paging;
    }

    @Override
    public String name() {
        return "sim";
    }

    @Override
    public void edit(Map<String, Settings> tables) {
        stop();
        JobFiles.Parsed file = JobFiles.parsed(name(), tables);
        job = file.job();
        listed = file.settings();
    }

    @Override
    public void append(List<InputRecord> records) {
        records.forEach(topics::append);
    }

    @Override
    public void expire(String topic, int partition, long offset) {
        topics.expire(topic, partition, offset);
    }

    @Override
    public void undo(Selection records, @Nullable String table, @Nullable String key) {
        List<Table> tables = table == null ? job.tables() : List.of(job.table(table));
        List<String> names = tables.stream()
                .flatMap(each -> topicsOf(each).stream())
                .distinct()
                .toList();
        Choice choice = records.choose(job, topics, history(), names);
        Key onlyKey = key == null ? null : MemoryErases.keyOf(key);
        new Footprint(job, tables, onlyKey, choice, topics, history(), this::isReadAsNow, progress -> {})
                .order("undo-" + orders.size(), now)
                .forEach(this::give);
    }

    @Override
    public void erase(String table, String key, EraseRequest.Kind kind, @Nullable String until) {
        erases.order(job, history(), now, table, key, kind, until).forEach(this::give);
    }

    @Override
    public long prune(String table, String before, long at) {
        give(new Prune(
                "prune-" + orders.size(),
                at,
                table,
                MemoryErases.momentOf(job.table(table), before).time()));
        return at;
    }

    @Override
    public void repair() {
        repair(Map.of());
    }

    private void repair(Map<TableKey, Long> newErasures) {
        stop();
        editions.repaired(listed);
        outputs.run(job, state.stores(), newErasures, revisions, this::write);
        job.tables().stream()
                .filter(table -> recorded.containsKey(table.name()))
                .forEach(table -> recorded.put(table.name(), record(table)));
    }

    @Override
    public Optional<List<OutputRecord>> corrections() {
        List<OutputRecord> corrections = new ArrayList<>();
        outputs.run(job, state.stores(), Map.of(), revisions, corrections::add);
        return Optional.of(corrections);
    }

    @Override
    public void rebuild(String name) {
        stop();
        Table table = job.table(name);
        RecordedTable present = record(table);
        RecordedTable before = recorded.getOrDefault(name, present);
        Scope.Subject subject =
                Scope.Subject.of(table, recorded.containsKey(name), before, new SettingsEdit(name, before, present));
        List<Order> inherited = erases.heirs(job, history()).ordersForRebuild(List.of(table), now);
        Scope scope = new Scope(
                Map.of(name, subject),
                sources.logs(table, present),
                history().undos(),
                history().all(Prune.class),
                MemoryErases.inheritances(history(), inherited),
                MemoryTopics.facts(job),
                job.rejectedTopic());
        List<Finding> findings = new ArrayList<>();

        state = new MemoryRebuild(job, scope, topics, this::timelineOf).run(state, history(), rejected, findings::add);

        Map<TableKey, Long> newErasures = new HashMap<>();
        for (Finding finding : findings) {
            if (finding.kind() == Finding.Kind.REJECTION) {
                reject(Documents.read(finding.document(), OutputRecord.class));
            } else if (finding.kind() == Finding.Kind.NEW_ERASURE) {
                Finding.NewErasure erasure = Documents.read(finding.document(), Finding.NewErasure.class);
                newErasures.put(TableKey.parse(erasure.tableKey()), erasure.reach());
            } else if (finding.kind() != Finding.Kind.RETRIAL) {
                give(Documents.read(finding.document(), Erase.class));
            }
        }
        inherited.forEach(this::give);
        erases.start(table);
        sources.rebuilt(table, present);
        recorded.put(name, present);
        editions.rebuilt(job);
        repair(newErasures);
    }

    @Override
    public void restore(int newParallelism, int sweptKeys) {
        read();
        for (int i = 0; i < subtasks.size(); i++) {
            // Some subtasks are further than others.
            subtasks.get(i).sweep(sweptKeys + 2 * i);
        }
        stop();
        parallelism = newParallelism;
    }

    @Override
    public void setClock(long millis) {
        now = millis;
    }

    @Override
    public Written settle() {
        do {
            read();
            subtasks.forEach(subtask -> subtask.sweep(Integer.MAX_VALUE));
        } while (ordersTaken < orders.size());
        Written all = written;
        written = nothingWritten();
        return all;
    }

    @Override
    public Optional<String> storedBytes(String table) {
        return Optional.of(state.bytesOf(table));
    }

    /** Those that a sweep would visit. */
    List<TableKey> keys() {
        return state.keys();
    }

    private void start() {
        if (editions.needRepair(job)) {
            repair();
        }
        editions.start(job, listed);
        boolean hasState = !recorded.isEmpty();
        erases.heirs(job, history()).orders(now).forEach(this::give);
        job.tables().forEach(erases::start);
        job.tables().forEach(table -> sources.start(table, record(table), hasState, history()));
        recorded.putAll(listed);
        int count = parallelism;
        for (int index : IntStream.range(0, count).toArray()) {
            MemorySubtask subtask = new MemorySubtask(
                    job,
                    state,
                    key -> Math.floorMod(key.text().hashCode(), count) == index,
                    table -> new Timeline(table.rules(), editions.of(table).present(), paging, () -> now),
                    this::correctionsOf,
                    this::give);
            state.restore(subtask.orders, history());
            editions.restore(job, subtask.orders);
            subtasks.add(subtask);
        }
        ordersTaken = orders.size();
        subtasks.forEach(subtask -> subtask.orders.catchUp(subtask::visit));
    }

    private void stop() {
        if (!subtasks.isEmpty()) {
            List<StandingOrders> all =
                    subtasks.stream().map(subtask -> subtask.orders).toList();
            state.save(all);
            editions.save(all);
            subtasks.clear();
        }
    }

    /** Takes the new orders, the changes that have become due, and then all new records as one batch for each key. */
    private void read() {
        if (subtasks.isEmpty()) {
            start();
        }
        while (ordersTaken < orders.size()) {
            OrderHistory.Entry order = orders.get(ordersTaken++);
            subtasks.forEach(subtask -> subtask.orders.take(order, subtask::visit));
        }
        if (job.tables().stream().anyMatch(table -> !table.rules().waits().isEmpty())) {
            subtasks.forEach(subtask -> subtask.release(now));
        }

        job.tables().forEach(this::read);
    }

    private void read(Table table) {
        Map<Key, List<Change>> batches = new LinkedHashMap<>();
        List<CloseRecord> closeRecords = new ArrayList<>();
        int changes = 0;
        for (DecodedRecord decoded : sources.read(table)) {
            decoded.changes().forEach(keyed -> batches.computeIfAbsent(keyed.key(), first -> new ArrayList<>())
                    .add(keyed.change()));
            closeRecords.addAll(decoded.closeRecords());
            decoded.rejections()
                    .forEach(rejection -> reject(new RejectionWriter(job.rejectedTopic(), 1 << 20).write(rejection)));
            changes += decoded.changes().size() + decoded.closeRecords().size();
        }
        closeRecords.addAll(sources.flush(table));
        written.changes().merge(table.name(), changes, Integer::sum);
        for (MemorySubtask subtask : subtasks) {
            subtask.orders.add(table.name(), closeRecords);
            batches.forEach((key, batch) -> subtask.visit(Visit.of(table.name(), key, batch)));
        }
    }

    private boolean isReadAsNow(Table table, Input input, Span span) {
        return sources.hasReadUnder(table, input, record(table), span);
    }

    /** A row that is too large says so itself, and is compared with the model's. */
    private Corrections correctionsOf(TableKey key) {
        return editions.writerOf(key.table()).forKey(key.key(), this::write, tooLarge -> {});
    }

    private void write(OutputRecord record) {
        written.records().add(record);
        outputs.take(record);
    }

    private void reject(OutputRecord record) {
        written.records().add(record);
        rejected.add(new InputRecord(
                record.topic(), 0, rejected.size(), now, record.key(), record.value(), record.headers()));
    }

    private void give(Order order) {
        orders.add(new OrderHistory.Entry(orders.size(), order));
    }

    private OrderHistory history() {
        return new OrderHistory(List.copyOf(orders), List.of());
    }

    private Timeline timelineOf(Rules rules) {
        return new Timeline(rules, paging, () -> now);
    }

    private RecordedTable record(Table table) {
        return listed.get(table.name());
    }

    private static List<String> topicsOf(Table table) {
        return table.inputs().stream().map(Input::topic).distinct().toList();
    }

    private static Written nothingWritten() {
        return new Written(new ArrayList<>(), new HashMap<>());
    }
}
