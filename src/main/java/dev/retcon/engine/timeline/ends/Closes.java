package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Position;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The closes that hold for a key. */
public final class Closes {
    public static final Closes NONE = new Closes(List.of(), List.of());

    private final List<Close> all;
    private final List<Close> due;
    private final Set<LogPlace> places;
    private final Map<InputId, NavigableMap<Position, Close>> byInput = new HashMap<>();

    /** @param due those of them that the key may not have met yet */
    public Closes(List<Close> all, List<Close> due) {
        this.all = all;
        this.due = due;
        this.places = all.stream().map(Close::place).collect(Collectors.toSet());
        all.forEach(close -> byInput.computeIfAbsent(close.place().input(), first -> new TreeMap<>())
                .put(close.position(), close));
    }

    /** For a timeline that is made from the start. */
    public static Closes of(Collection<Closing> closings) {
        List<Close> all = Close.of(closings);
        return new Closes(all, all);
    }

    /** Without those of which a record has been taken back. */
    public Closes without(Predicate<LogPlace> undone) {
        Predicate<Close> stands = close -> close.places().stream().noneMatch(undone);
        return new Closes(
                all.stream().filter(stands).toList(),
                due.stream().filter(stands).toList());
    }

    /** The same, where all from this position on are due again. */
    public Closes dueFrom(Position first) {
        Stream<Close> again = all.stream().filter(close -> close.position().compareTo(first) >= 0);
        return new Closes(all, Stream.concat(due.stream(), again).toList());
    }

    public List<Close> due() {
        return due;
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    /** Whether a stored end still has its close. */
    public boolean gave(Change end) {
        return places.contains(end.position().place());
    }

    /** Each input's, in order. */
    Map<InputId, NavigableMap<Position, Close>> byInput() {
        return byInput;
    }
}
