package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A truncate, or an extract that has ended in all its partitions. An extract with a {@code scope} is one close for each
 * scope that its rows have shown.
 *
 * @param end what the keys get that it ends
 * @param places those of the records that end it. It is void if any is taken back
 * @param rows the first and the last of its scope in each file and partition, if it has a scope. It is void if all are taken back
 */
public record Close(Change end, boolean isExtract, List<LogPlace> places, KeyScope scope, List<LogPlace> rows) {
    /** All that was sent to one input as taken at one time. */
    private record Taken(InputId input, Moment moment) {
        static Taken of(CloseRecord closeRecord) {
            return new Taken(
                    closeRecord.place().input(), closeRecord.end().position().moment());
        }
    }

    /** The closes that these records complete, in whatever order they have come. */
    public static List<Close> of(Collection<CloseRecord> closeRecords) {
        List<Close> closes = new ArrayList<>();
        Map<Taken, List<CloseRecord>> scopeRows = new HashMap<>();
        Map<List<Object>, Integer> turns = new HashMap<>();
        Map<List<Object>, List<CloseRecord>> extracts = new LinkedHashMap<>();
        for (CloseRecord closeRecord : inOrder(closeRecords)) {
            switch (closeRecord.kind()) {
                case TRUNCATE ->
                    closes.add(new Close(
                            closeRecord.end(), false, List.of(closeRecord.place()), closeRecord.scope(), List.of()));
                case SCOPE_ROW ->
                    scopeRows
                            .computeIfAbsent(Taken.of(closeRecord), first -> new ArrayList<>())
                            .add(closeRecord);
                case EXTRACT_END, SCOPED_END -> {
                    // If an extract is sent again under one name, each partition's second end is of the second close.
                    List<Object> sending = List.of(Taken.of(closeRecord), closeRecord.load(), closeRecord.partitions());
                    int turn = turns.merge(List.of(sending, closeRecord.place().partition()), 1, Integer::sum);
                    extracts.computeIfAbsent(List.of(sending, turn), first -> new ArrayList<>())
                            .add(closeRecord);
                }
            }
        }
        extracts.values().stream()
                .filter(ends -> ends.size() >= ends.get(0).partitions())
                .forEach(ends ->
                        closes.addAll(ofExtract(ends, scopeRows.getOrDefault(Taken.of(ends.get(0)), List.of()))));
        return closes;
    }

    /**
     * The rows that lie between the first and the last of their scope in a file. Each was the last at some checkpoint, and
     * the closes must not depend on when those fell.
     */
    public static Set<CloseRecord> middleRows(Collection<CloseRecord> closeRecords) {
        Map<List<Object>, Integer> ends = new HashMap<>();
        Map<List<Object>, List<CloseRecord>> files = new HashMap<>();
        for (CloseRecord closeRecord : inOrder(closeRecords)) {
            List<Object> log =
                    List.of(Taken.of(closeRecord), closeRecord.place().partition());
            if (closeRecord.kind() == CloseRecord.Kind.SCOPE_ROW) {
                files.computeIfAbsent(
                                List.of(log, ends.getOrDefault(log, 0), closeRecord.load(), closeRecord.scope()),
                                first -> new ArrayList<>())
                        .add(closeRecord);
            } else {
                ends.merge(log, 1, Integer::sum);
            }
        }
        return files.values().stream()
                .flatMap(rows -> rows.stream().limit(rows.size() - 1L).skip(1))
                .collect(Collectors.toSet());
    }

    private static List<CloseRecord> inOrder(Collection<CloseRecord> closeRecords) {
        return closeRecords.stream()
                .distinct()
                .sorted(Comparator.comparing(CloseRecord::place))
                .toList();
    }

    /** Only rows that came ahead of the ends count, or a scope would be closed while it is still being loaded. */
    private static List<Close> ofExtract(List<CloseRecord> ends, List<CloseRecord> scopeRows) {
        Change end = ends.get(0).end();
        List<LogPlace> places = ends.stream().map(CloseRecord::place).toList();
        if (ends.get(0).kind() == CloseRecord.Kind.EXTRACT_END) {
            return List.of(new Close(end, true, places, KeyScope.ALL, List.of()));
        }
        Map<KeyScope, List<LogPlace>> scopes = scopeRows.stream()
                .filter(row -> places.stream()
                        .anyMatch(place ->
                                place.sharesLogWith(row.place()) && row.place().compareTo(place) < 0))
                .collect(Collectors.groupingBy(
                        CloseRecord::scope, Collectors.mapping(CloseRecord::place, Collectors.toList())));
        return scopes.entrySet().stream()
                .map(scope -> new Close(end, true, places, scope.getKey(), scope.getValue()))
                .toList();
    }

    /** The id of an undo that voids it; null if it stands. */
    public @Nullable String undo(Function<LogPlace, @Nullable String> undoOf) {
        boolean lacksRows = !rows.isEmpty() && rows.stream().map(undoOf).allMatch(Objects::nonNull);
        return (lacksRows ? rows : places)
                .stream().map(undoOf).filter(Objects::nonNull).findFirst().orElse(null);
    }

    public Position position() {
        return end.position();
    }

    public LogPlace place() {
        return position().place();
    }

    /** The moment of the extract's rows, which lie a nanosecond after its end; or else that of the truncate. */
    Moment moment() {
        return new Moment(position().time(), position().nanos() + (isExtract ? 1 : 0));
    }

    /** Whether a change at this position shows that the extract has the key. */
    boolean lists(Position other) {
        return isExtract
                && other.place().input().equals(place().input())
                && other.moment().equals(moment());
    }
}
