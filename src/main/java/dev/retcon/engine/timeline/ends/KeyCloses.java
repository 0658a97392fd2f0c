package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The closes that hold for a key. Some are <em>due</em>, which means that the key may not have met them yet. */
public final class KeyCloses {
    public static final KeyCloses NONE = new KeyCloses(List.of(), List.of());

    private final List<Close> all;
    private final List<Close> due;
    private final Set<LogPlace> places;
    private final Map<InputId, NavigableMap<Position, Close>> byInput;
    private final Map<InputId, NavigableMap<Position, Close>> dueByInput;

    public KeyCloses(List<Close> all, List<Close> due) {
        this.all = all;
        this.due = due;
        places = all.stream().map(Close::place).collect(Collectors.toSet());
        byInput = sorted(all);
        dueByInput = sorted(due);
    }

    /** Without those that have been taken back for this key alone. */
    public KeyCloses without(Predicate<LogPlace> undone) {
        Predicate<Close> stands = close -> close.places().stream().noneMatch(undone);
        return new KeyCloses(
                all.stream().filter(stands).toList(),
                due.stream().filter(stands).toList());
    }

    /** The same, where all from this position on are due again. */
    public KeyCloses dueFrom(Position first) {
        Stream<Close> again = all.stream().filter(close -> close.position().compareTo(first) >= 0);
        return new KeyCloses(all, Stream.concat(due.stream(), again).toList());
    }

    /** Whether a stored end still has its close. */
    public boolean gave(Change end) {
        return places.contains(end.position().place());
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
