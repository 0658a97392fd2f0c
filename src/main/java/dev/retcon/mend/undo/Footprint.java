package dev.retcon.mend.undo;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.InputTopics;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.mapping.KeyedChange;
import dev.retcon.input.registry.SchemaId;
import dev.retcon.job.settings.SettingsSince;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.read.ReadProgress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the records of a choice as the job has, and gives the order that takes them back. */
public final class Footprint {
    /** Past this many keys, the order names none, and the job looks at all. */
    public static final int MOST_KEYS = 100_000;

    private final Job job;
    private final Choice choice;
    private final @Nullable Key onlyKey;
    private final Map<String, Horizon> horizons;
    private final List<Reached> tables;
    private final List<Inheritance> inherited;
    private final List<Span> spans = new ArrayList<>();
    private final ReadProgress read;
    private long records;
    private long erases;
    private boolean incomplete;

    /** Tells whether the job has read a span's records, or will read them, under the settings that an input has now. */
    @FunctionalInterface
    public interface ReadAsNow {
        boolean holds(Table table, Input input, Span span);

        /** By what the job has noted in its commits topic. */
        static ReadAsNow of(Commits commits) {
            return (table, input, span) ->
                    SettingsSince.holds(commits, table, input, span.topicId(), span.partition(), span.first());
        }
    }

    /** @param onlyKey null for all keys; with a key, {@code tables} has just one table */
    public Footprint(
            Job job,
            List<Table> tables,
            @Nullable Key onlyKey,
            Choice choice,
            InputTopics inputs,
            OrderHistory orders,
            ReadAsNow readAsNow,
            Consumer<String> progress) {
        this.read = new ReadProgress(progress);
        this.inherited = orders.all(Inheritance.class);
        this.job = job;
        this.choice = choice;
        this.horizons = orders.horizons();
        this.onlyKey = onlyKey;
        this.tables = tables.stream().map(Reached::new).toList();

        Map<String, InputTopic> topics = new HashMap<>();
        for (Span span : choice.known()) {
            trace(span, topics.computeIfAbsent(span.topic(), name -> InputTopic.of(inputs, name)), readAsNow);
        }
        choice.lost().forEach(this::noteLost);
        spans.addAll(choice.lost());
        if (records == 0 && !incomplete) {
            throw new Refusal("Nothing matches: " + choice.what()
                    + (read.records() == 0
                            ? " has no records."
                            : " has records, " + read.records() + " in all, but none of that key."));
        }
    }

    /** The same on the job's broker. */
    public Footprint(Job job, List<Table> tables, @Nullable Key onlyKey, Choice choice, Consumer<String> progress) {
        this(
                job,
                tables,
                onlyKey,
                choice,
                new BrokerInputs(job),
                OrderLog.read(job),
                ReadAsNow.of(Commits.readStable(job)),
                progress);
    }

    /** How many of the chosen records the topics still hold. */
    public long records() {
        return records;
    }

    public long erases() {
        return erases;
    }

    /** Whether some of the records may have gone from their topic. */
    public boolean isIncomplete() {
        return incomplete;
    }

    /** The tables that read any of the records. */
    public List<Reached> tables() {
        return tables.stream()
                .filter(table ->
                        spans.stream().anyMatch(span -> !table.inputsOf(span).isEmpty()))
                .toList();
    }

    /** Appends the order to the job's orders topic, and returns its id. */
    public String give() {
        String id = Order.newId();
        OrderLog.append(job, order(id, System.currentTimeMillis()));
        return id;
    }

    /**
     * The records of the order, which must be appended together.
     *
     * @param at when it is given, in epoch milliseconds
     */
    public List<Undo> order(String id, long at) {
        String only = tables.size() == job.tables().size() && onlyKey == null
                ? null
                : tables.get(0).table.name();
        Undo undo = new Undo(
                id,
                at,
                choice.what(),
                only,
                onlyKey == null ? null : onlyKey.json(),
                choice.files(),
                spans,
                Map.of(),
                horizons,
                tables().stream().mapToLong(Reached::staying).sum());
        List<Undo> parts = new ArrayList<>();
        for (Reached table : tables()) {
            if (!table.isSwept()) {
                Order.parts(onlyKey == null ? table.keys : Set.of(onlyKey))
                        .forEach(keys -> parts.add(undo.visiting(Map.of(table.table.name(), keys))));
            }
        }
        return parts.isEmpty() ? List.of(undo) : parts;
    }

    private void trace(Span span, InputTopic topic, ReadAsNow readAsNow) {
        long before = read.records();
        topic.read(span, record -> {
            take(record);
            read.count(span.topic());
        });
        if (topic.mayLack(span) && read.records() - before < span.length()) {
            noteLost(span);
        }
        boolean asNow = true;
        for (Reached table : tables) {
            for (Input input : table.inputsOf(span)) {
                if (!readAsNow.holds(table.table, input, span)) {
                    table.unsure = true;
                    asNow = false;
                }
            }
        }
        spans.add(asNow ? span : span.withUnstamped());
    }

    private void take(InputRecord record) {
        boolean counts = onlyKey == null;
        for (Reached table : tables) {
            if (!table.table.inputsOf(record.topic()).isEmpty()) {
                counts |= table.take(record);
            }
        }
        records += counts ? 1 : 0;
    }

    private void noteLost(Span span) {
        incomplete = true;
        tables.forEach(table -> table.unsure |= !table.inputsOf(span).isEmpty());
    }

    /** The keys of one table that the records went to. */
    public final class Reached {
        private final Table table;
        private final Map<String, TopicDecoder> decoders = new HashMap<>();
        private final Set<Key> keys = new LinkedHashSet<>();
        private boolean unsure;
        private long staying;

        private Reached(Table table) {
            this.table = table;
        }

        public Table table() {
            return table;
        }

        /** How many of its changes a prune has compacted, so that they cannot be taken back. */
        public long staying() {
            return staying;
        }

        /** At most one more than {@link #MOST_KEYS}. */
        public Set<Key> keys() {
            return keys;
        }

        /** Whether the job must look at every key, as the records may have gone to others too. */
        public boolean isSwept() {
            return onlyKey == null && (unsure || keys.size() > MOST_KEYS);
        }

        /** Notes the keys of a record, and returns whether it concerns any that the undo is for. */
        private boolean take(InputRecord record) {
            DecodedRecord decoded = decoders.computeIfAbsent(
                            record.topic(), topic -> new TopicDecoder(table, topic, inherited))
                    .decode(record);
            unsure |= mayHaveOtherKeys(decoded);
            // A record that is rejected today may have counted for its key before.
            boolean hit = !decoded.closeRecords().isEmpty()
                    || decoded.rejections().stream()
                            .anyMatch(rejection ->
                                    onlyKey != null && rejection.entities().contains(onlyKey));
            for (KeyedChange keyed : decoded.changes()) {
                if (onlyKey == null || onlyKey.equals(keyed.key())) {
                    hit = true;
                    if (keyed.change().kind() == Change.Kind.ERASE) {
                        erases++;
                    } else {
                        note(keyed);
                    }
                }
            }
            return hit;
        }

        private void note(KeyedChange keyed) {
            Change change = keyed.change();
            if (horizons.getOrDefault(table.name(), Horizon.NONE)
                    .compacts(Undo.timeOf(change), change.position().place())) {
                staying++;
            }
            if (keys.size() <= MOST_KEYS) {
                keys.add(keyed.key());
            }
        }

        /** Whether the state may hold the record's changes under keys that it does not give today. A close reaches any key. A
         * record that is rejected now may have counted before a column was added. One that gives nothing may have been claimed
         * by another input. And a registry may have given another schema.
         */
        private boolean mayHaveOtherKeys(DecodedRecord decoded) {
            boolean mayBeClaimed = decoded.changes().isEmpty()
                    && decoded.record().value() != null
                    && table.inputs().size() > 1;
            return !decoded.closeRecords().isEmpty()
                    || !decoded.rejections().isEmpty()
                    || mayBeClaimed
                    || SchemaId.isNamedBy(decoded.record());
        }

        private List<Input> inputsOf(Span span) {
            return table.inputsOf(span.topic());
        }
    }
}
