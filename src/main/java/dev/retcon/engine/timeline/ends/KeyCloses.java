package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The closes that hold for a key. Some are <em>due</em>, which means that the key may not have met them yet. */
public final class KeyCloses {
    public static final KeyCloses NONE = new KeyCloses(List.of(), List.of(), Map.of());

    private final List<Close> all;
    private final List<Close> due;
    private final Map<LogPlace, String> voided;
    private final Map<InputId, NavigableMap<Position, Close>> byInput;
    private final Map<InputId, NavigableMap<Position, Close>> dueByInput;

    /** @param voided by the place of each close that has been taken back, the id of the undo */
    public KeyCloses(List<Close> all, List<Close> due, Map<LogPlace, String> voided) {
        this.all = all;
        this.due = due;
        this.voided = voided;
        byInput = sorted(all);
        dueByInput = sorted(due);
    }

    /** @param undoOf the id of the undo that takes a close back; null if it stands */
    public KeyCloses without(Function<Close, @Nullable String> undoOf) {
        Map<LogPlace, String> more = new HashMap<>(voided);
        all.forEach(close -> more.computeIfAbsent(close.place(), place -> undoOf.apply(close)));
        Predicate<Close> stands = close -> !more.containsKey(close.place());
        return new KeyCloses(
                all.stream().filter(stands).toList(),
                due.stream().filter(stands).toList(),
                more);
    }

    /** The same, where all from this position on are due again. */
    public KeyCloses dueFrom(Position first) {
        Stream<Close> again = all.stream().filter(close -> close.position().compareTo(first) >= 0);
        return new KeyCloses(all, Stream.concat(due.stream(), again).toList(), voided);
    }

    /** The id of the undo that has voided the close of a stored end; null if there is none. */
    public @Nullable String undoOf(Change end) {
        return voided.get(end.position().place());
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    /** Each input's, in order. */
    Map<InputId, NavigableMap<Position, Close>> byInput() {
        return byInput;
    }

    Map<InputId, NavigableMap<Position, Close>> dueByInput() {
        return dueByInput;
    }

    private static Map<InputId, NavigableMap<Position, Close>> sorted(List<Close> closes) {
        Map<InputId, NavigableMap<Position, Close>> sorted = new HashMap<>();
        closes.forEach(close -> sorted.computeIfAbsent(close.place().input(), first -> new TreeMap<>())
                .put(close.position(), close));
        return sorted;
    }
}
