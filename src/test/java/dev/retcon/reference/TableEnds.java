package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.reference.Fact.Effect;
import dev.retcon.reference.Scale.Moment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Truncates and the closes of extracts. Each gives every key an end, whatever that key has had. */
final class TableEnds {
    private final List<Fact> records = new ArrayList<>();

    /** The rows of all extracts. */
    private final List<Fact> rows = new ArrayList<>();

    /** For each record that is taken back, for which keys; the empty text stands for all. */
    private final Map<Logged, Set<String>> undone = new HashMap<>();

    /** The parts of each close, until another record comes. */
    private @Nullable Collection<List<Fact>> closes;

    void add(Fact end) {
        records.add(end);
        closes = null;
    }

    Stream<Fact> records() {
        return records.stream();
    }

    void addRow(Fact listed) {
        rows.add(listed);
    }

    void undo(Predicate<Fact> covered, @Nullable String key) {
        Stream.concat(records.stream(), rows.stream())
                .filter(covered)
                .map(Fact::record)
                .forEach(record ->
                        undone.computeIfAbsent(record, first -> new HashSet<>()).add(key == null ? "" : key));
    }

    /** Moves for good the facts that come after a truncate in the log, but are dated before it. */
    void moveRows(String key, List<Fact> facts, Settings settings) {
        for (Fact truncate : standing(key)) {
            Duration reach = reachOf(truncate, settings);
            if (reach.isZero()) {
                continue;
            }
            List<Fact> surviving = Fold.surviving(facts, settings);
            facts.replaceAll(fact -> isWithin(fact.time(), truncate.time(), reach)
                            && precedes(truncate, fact)
                            && surviving.contains(fact)
                    ? fact.movedTo(truncate.time())
                    : fact);
        }
    }

    /** The key's facts with its ends. */
    List<Fact> addedTo(String key, List<Fact> facts, Settings settings) {
        List<Fact> all = new ArrayList<>(facts);
        List<Fact> surviving = records.isEmpty() ? List.of() : Fold.surviving(facts, settings);
        for (Fact end : facts.isEmpty() ? List.<Fact>of() : standing(key)) {
            Moment time = end.time();
            Duration reach = reachOf(end, settings);
            for (Fact fact : surviving) {
                if (isWithin(end.time(), fact.time(), reach)
                        && precedes(fact, end)
                        && fact.time().isAfter(time)) {
                    time = fact.time();
                }
            }
            if (facts.stream().noneMatch(fact -> lists(fact, end))
                    && isInScope(facts.get(0).key(), end, settings)) {
                all.add(end.movedTo(time).of(facts.get(0).key()));
            }
        }
        return all;
    }

    /** Whether the first or the last row of the key's scope still stands, in any partition of a sending up to this close. */
    private boolean isInScope(JsonNode key, Fact end, Settings settings) {
        List<String> columns =
                Settings.texts(settings.inputOf(end.record().topic()).path("scope"));
        if (columns.isEmpty()) {
            return true;
        }
        return closes().stream()
                .filter(parts -> parts.contains(end))
                .flatMap(List::stream)
                .anyMatch(part -> {
                    Predicate<Fact> before =
                            fact -> fact.record().topic().equals(part.record().topic())
                                    && fact.record().partition()
                                            == part.record().partition()
                                    && fact.record().offset() < part.record().offset();
                    List<Fact> own = rows.stream()
                            .filter(before)
                            .filter(row -> lists(row, end)
                                    && columns.stream().allMatch(column -> Json.write(
                                                    row.key().get(column))
                                            .equals(Json.write(key.get(column)))))
                            .toList();
                    Map<Long, List<Fact>> sendings = own.stream().collect(Collectors.groupingBy(row -> records.stream()
                            .filter(before)
                            .filter(other -> other.time().equals(end.time())
                                    && other.record().offset() < row.record().offset())
                            .count()));
                    return sendings.values().stream()
                            .flatMap(sent -> Stream.of(sent.get(0), sent.get(sent.size() - 1)))
                            .anyMatch(row ->
                                    !undone.getOrDefault(row.record(), Set.of()).contains(""));
                });
    }

    /** A row of another extract whose own time is just this one's counts as one of its rows too. */
    private static boolean lists(Fact fact, Fact end) {
        return partitions(end) > 0
                && fact.effect() != Effect.ERASE
                && fact.record().topic().equals(end.record().topic())
                && fact.time()
                        .equals(new Moment(end.time().step(), end.time().exact().plusNanos(1)));
    }

    /** An extract is closed by the first such record of each partition, again by the second of each, and so on. */
    private Collection<List<Fact>> closes() {
        if (closes != null) {
            return closes;
        }
        Map<List<Object>, List<Fact>> parts = new HashMap<>();
        Map<List<Object>, Integer> turns = new HashMap<>();
        for (Fact end : records) {
            List<Object> extract = List.of(end.record().topic(), end.time(), partitions(end));
            int turn = turns.merge(List.of(extract, end.record().partition()), 1, Integer::sum);
            parts.computeIfAbsent(
                            partitions(end) == 0 ? List.of(end) : List.of(extract, turn), first -> new ArrayList<>())
                    .add(end);
        }
        closes = parts.values();
        return closes;
    }

    private List<Fact> standing(String key) {
        return closes().stream()
                .filter(parts -> parts.size() >= partitions(parts.get(0)))
                .filter(parts -> parts.stream()
                        .map(part -> undone.getOrDefault(part.record(), Set.of()))
                        .noneMatch(keys -> keys.contains("") || keys.contains(key)))
                .map(parts -> parts.stream()
                        .min(Comparator.comparingInt(part -> part.record().partition()))
                        .orElseThrow())
                .sorted(Fact.ORDER)
                .toList();
    }

    private static int partitions(Fact end) {
        return end.fields().path(Event.CLOSE).asInt();
    }

    private static Duration reachOf(Fact end, Settings settings) {
        return settings.sequenceWins(settings.inputOf(end.record().topic()));
    }

    private static boolean isWithin(Moment earlier, Moment later, Duration reach) {
        return !reach.isZero()
                && later.isAfter(earlier)
                && !later.exact().isAfter(earlier.exact().plus(reach));
    }

    private static boolean precedes(Fact one, Fact other) {
        Logged first = one.record();
        Logged second = other.record();
        boolean sentEarlier =
                first.offset() == second.offset() ? one.element() < other.element() : first.offset() < second.offset();
        return first.topic().equals(second.topic())
                && Fact.compareSequences(one.sequence(), other.sequence()) < 0
                && (first.partition() != second.partition() || sentEarlier);
    }
}
