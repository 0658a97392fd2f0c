package dev.retcon.mend.undo;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.input.registry.SchemaId;
import dev.retcon.job.settings.SettingsSince;
import dev.retcon.kafka.commits.Commits;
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
    private final List<Reached> tables;
    private final List<Span> spans = new ArrayList<>();
    private final ReadProgress read;
    private long records;
    private long erases;
    private boolean incomplete;

    /** @param onlyKey goes with one table */
    public Footprint(Job job, List<Table> tables, @Nullable Key onlyKey, Choice choice, Consumer<String> progress) {
        this.read = new ReadProgress(progress);
        this.job = job;
        this.choice = choice;
        this.onlyKey = onlyKey;
        this.tables = tables.stream().map(Reached::new).toList();
        Commits commits = Commits.readStable(job);
        Map<String, InputTopic> topics = new HashMap<>();
        for (Span span : choice.known()) {
            trace(span, topics.computeIfAbsent(span.topic(), name -> InputTopic.of(job, name)), commits);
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

    /** Of those that the topics still hold. */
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

    /** Those that read any of the records. */
    public List<Reached> tables() {
        return tables.stream()
                .filter(table ->
                        spans.stream().anyMatch(span -> !table.inputsOf(span).isEmpty()))
                .toList();
    }

    /** Appends the order, and returns its id. */
    public String give() {
        String only = tables.size() == job.tables().size() && onlyKey == null
                ? null
                : tables.get(0).table.name();
        Undo undo = new Undo(
                Order.newId(),
                System.currentTimeMillis(),
                choice.what(),
                only,
                onlyKey == null ? null : onlyKey.json(),
                choice.files(),
                spans,
                Map.of());
        List<Undo> parts = new ArrayList<>();
        for (Reached table : tables()) {
            if (!table.isSwept()) {
                Order.parts(onlyKey == null ? table.keys : Set.of(onlyKey))
                        .forEach(keys -> parts.add(undo.visiting(Map.of(table.table.name(), keys))));
            }
        }
        OrderLog.append(job, parts.isEmpty() ? List.of(undo) : parts);
        return undo.id();
    }

    private void trace(Span span, InputTopic topic, Commits commits) {
        long before = read.records();
        topic.read(span, record -> {
            take(record, span);
            read.count(span.topic());
        });
        boolean mayLack = !topic.id().equals(span.topicId())
                || topic.compacted()
                || span.first() < topic.start(span.partition())
                || span.last() >= topic.end(span.partition());
        if (mayLack && read.records() - before < span.length()) {
            noteLost(span);
        }
        boolean asNow = true;
        for (Reached table : tables) {
            for (Input input : table.inputsOf(span)) {
                if (!SettingsSince.holds(commits, table.table, input, span.topicId(), span.partition(), span.first())) {
                    table.unsure = true;
                    asNow = false;
                }
            }
        }
        spans.add(asNow ? span : span.withUnstamped());
    }

    /**
     * The keys that a record gives today are those that it was stored under only if nothing can have changed in between.
     * That is not sure of a record that is rejected now, or that another input may have claimed, or whose schema comes from
     * a registry.
     */
    private void take(InputRecord record, Span span) {
        boolean counts = onlyKey == null;
        for (Reached table : tables) {
            table.hit = false;
            table.gave = false;
            table.inputsOf(span).forEach(input -> table.decoders
                    .computeIfAbsent(input.id(), first -> new RecordDecoder(table.table, input))
                    .decode(record, table));
            counts |= table.hit;
            boolean mayBeClaimed = !table.gave
                    && record.value() != null
                    && table.table.inputs().size() > 1;
            table.unsure |= !table.inputsOf(span).isEmpty() && (mayBeClaimed || SchemaId.isNamedBy(record));
        }
        records += counts ? 1 : 0;
    }

    private void noteLost(Span span) {
        incomplete = true;
        tables.forEach(table -> table.unsure |= !table.inputsOf(span).isEmpty());
    }

    /** The keys of one table that the records went to. */
    public final class Reached implements Decoded {
        private final Table table;
        private final Map<InputId, RecordDecoder> decoders = new HashMap<>();
        private final Set<Key> keys = new LinkedHashSet<>();
        private boolean unsure;
        private boolean hit;
        private boolean gave;

        private Reached(Table table) {
            this.table = table;
        }

        public Table table() {
            return table;
        }

        /** At most one more than {@link #MOST_KEYS}. */
        public Set<Key> keys() {
            return keys;
        }

        /** Whether the job must look at every key, as the records may have gone to others too. */
        public boolean isSwept() {
            return onlyKey == null && (unsure || keys.size() > MOST_KEYS);
        }

        @Override
        public void change(Key key, Change change) {
            gave = true;
            if (onlyKey != null && !onlyKey.equals(key)) {
                return;
            }
            hit = true;
            if (change.kind() == Change.Kind.ERASE) {
                erases++;
            } else if (keys.size() <= MOST_KEYS) {
                keys.add(key);
            }
        }

        @Override
        public void closing(CloseRecord closing) {
            hit = true;
            unsure = true;
        }

        @Override
        public void rejected(Rejection rejection) {
            unsure = true;
        }

        @Override
        public void skipped() {
            // It changed nothing.
        }

        private List<Input> inputsOf(Span span) {
            return table.inputsOf(span.topic());
        }
    }
}
