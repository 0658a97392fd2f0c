package dev.retcon.mend.erase;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.settings.Mappings;
import dev.retcon.job.settings.Mappings.Mapping;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.mend.erase.Element.Fate;
import dev.retcon.mend.erase.MappedInput.Found;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells which elements of an input's record are erased, and which still count. It decodes the record as each table does or
 * once did, so it does not matter whether the job has read the record or carried out the erase. For one thread.
 */
public final class ErasedRecords {
    private final Map<String, Mappings> mappings;
    private final Map<String, TableErasures> erasures = new HashMap<>();
    private final Map<String, List<MappedInput>> byTopic = new HashMap<>();

    /**
     * A table has erased keys, and has read a topic in a way that is no longer known.
     *
     * @param reason ends a sentence that starts with "because"
     */
    public record Doubt(String table, String topic, String reason) {}

    /** @param mappings by table */
    public ErasedRecords(Map<String, Mappings> mappings, OrderHistory orders) {
        this.mappings = new TreeMap<>(mappings);
        orders.all(Erase.class).forEach(erase -> erasuresOf(erase.table()).add(erase));
        this.mappings.forEach((table, ways) -> ways.all()
                .forEach(mapping -> byTopic.computeIfAbsent(mapping.input().topic(), first -> new ArrayList<>())
                        .add(new MappedInput(mapping, erasuresOf(table), orders))));
    }

    /** For the tables of the job file, and for those that have left it. */
    public static ErasedRecords of(Job job, Commits commits, OrderHistory orders) {
        return new ErasedRecords(Mappings.byTable(job, commits, orders), orders);
    }

    /** The topics that a table with erased keys reads, or has read. No other holds anything erased. */
    public Set<String> topics() {
        Set<String> topics = new TreeSet<>(byTopic.keySet());
        topics.removeIf(topic -> inputsOf(topic).stream().noneMatch(MappedInput::hasErasures));
        return topics;
    }

    /** Where a verdict may miss something. */
    public List<Doubt> doubts() {
        return mappings.entrySet().stream()
                .filter(table -> !erasuresOf(table.getKey()).isEmpty())
                .flatMap(table -> table.getValue().lost().stream()
                        .map(lost -> new Doubt(table.getKey(), lost.input().topic(), lost.reason())))
                .distinct()
                .toList();
    }

    /**
     * Takes note of the erases and merges in a record. The orders have those that the job has read, so only a caller that
     * cannot wait for the job passes all records through here first.
     */
    public void learn(InputRecord record) {
        inputsOf(record.topic()).forEach(input -> input.learn(record, Long.MAX_VALUE));
    }

    /** The keys that the tables with erasures find in a record, or in one row of it that has been cut out of its message. */
    Set<Key> keysIn(InputRecord piece) {
        return pieces(piece).map(Element::key).collect(Collectors.toSet());
    }

    /** Whether such a record or row is erased, as far as it tells by itself. */
    boolean erasesPiece(InputRecord piece) {
        return pieces(piece).anyMatch(Element::isErased);
    }

    private Stream<Element> pieces(InputRecord piece) {
        return inputsOf(piece.topic()).stream()
                .filter(MappedInput::hasErasures)
                .flatMap(input -> input.judgePiece(piece).stream())
                .map(Found::element);
    }

    /** A record of no erased key costs one decoding for each mapping of a table with erasures. */
    public Verdict judge(InputRecord record) {
        List<Found> found = judge(record, true);
        if (found.stream()
                .allMatch(each ->
                        !each.element().isErased() && each.element().erasure().equals(Erasure.NONE))) {
            return Verdict.UNTOUCHED;
        }
        found.addAll(judge(record, false));
        return new Verdict(found.stream()
                .filter(each -> !isOfAnotherKind(each, found))
                .map(Found::element)
                .distinct()
                .toList());
    }

    /** A mapping that the job file no longer has can erase an element, and cannot keep it. */
    private List<Found> judge(InputRecord record, boolean ofTablesWithErasures) {
        List<Found> found = new ArrayList<>();
        for (MappedInput input : inputsOf(record.topic())) {
            Mapping mapping = input.mapping();
            if (input.hasErasures() == ofTablesWithErasures
                    && (mapping.present() || (ofTablesWithErasures && mapping.mayHaveRead(record)))) {
                input.judge(record).stream()
                        .filter(each -> mapping.present() || each.element().isErased())
                        .forEach(found::add);
            }
        }
        return found;
    }

    /**
     * What {@code only_when} skips is taken to be about the same entity, unless an input with an opposite filter counts it.
     * The topic then holds several kinds of things, and order 7 has nothing to do with customer 7.
     */
    private static boolean isOfAnotherKind(Found skipped, List<Found> all) {
        return skipped.skipped()
                && all.stream()
                        .anyMatch(other -> other.element().fate() == Fate.COUNTS
                                && other.element()
                                        .part()
                                        .overlaps(skipped.element().part())
                                && Likeness.excludeEachOther(skipped.input(), other.input()));
    }

    public TableErasures erasuresOf(String table) {
        return erasures.computeIfAbsent(table, first -> new TableErasures());
    }

    private List<MappedInput> inputsOf(String topic) {
        return byTopic.getOrDefault(topic, List.of());
    }
}
