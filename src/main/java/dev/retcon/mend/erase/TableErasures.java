package dev.retcon.mend.erase;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Waiting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** All that is erased in one table, as the orders tell it, and as records tell it that the job may not have read. */
public final class TableErasures {
    private final Map<Key, Erasure> erasures = new HashMap<>();

    /** Each erase on its own, since it drops the changes that were waiting when it arrived. */
    private final Map<Key, List<Change>> erases = new HashMap<>();

    private final Map<Key, List<Change>> merges = new HashMap<>();

    void add(Erase order) {
        Change erase = order.record() == null ? order.change() : order.erasure().changeAt(order.record());
        order.keys().forEach(key -> add(new Key(key), erase));
    }

    void remove(Erase order) {
        order.keys().forEach(key -> erasures.remove(new Key(key)));
    }

    /** Removes the keys whose erasures go no further than these. */
    void removeWithin(Map<Key, Erasure> others) {
        erasures.entrySet().removeIf(own -> {
            Erasure other = others.getOrDefault(own.getKey(), Erasure.NONE);
            return other.and(own.getValue()).equals(other);
        });
    }

    /** Follows the engine as far as a change bears on what is erased. The order in which changes come does not matter. */
    public void meet(Key key, Change change) {
        if (change.kind() == Change.Kind.ERASE) {
            add(key, change);
            return;
        }
        if (change.kind() == Change.Kind.MERGE) {
            merges.computeIfAbsent(key, first -> new ArrayList<>(1)).add(change);
        }
        Erasure before = erasures.get(key);
        if (before != null) {
            erasures.put(key, before.after(change));
            eraseMerged(key);
        }
    }

    boolean isEmpty() {
        return erasures.isEmpty();
    }

    public Set<Key> keys() {
        return erasures.keySet();
    }

    public Erasure of(Key key) {
        return erasures.getOrDefault(key, Erasure.NONE);
    }

    /** When the last of an erased key's erases arrived. */
    private long lastArrival(Key key) {
        return erasesOf(key).stream()
                .mapToLong(erase -> erase.position().place().arrival())
                .max()
                .orElseThrow();
    }

    /** For an order that repeats the key's erases. It must drop no waiting change that came just after an erase's record. */
    long arrivalOfOrder(Key key) {
        return erasesOf(key).stream()
                .map(erase -> erase.position().place())
                .mapToLong(place ->
                        place.topic().isEmpty() ? place.arrival() : Math.max(LogPlace.UNSTAMPED, place.arrival() - 1))
                .max()
                .orElseThrow();
    }

    public List<Change> erasesOf(Key key) {
        return erases.getOrDefault(key, List.of());
    }

    boolean takes(Key key, Change change, Rules rules) {
        return erasures.containsKey(key)
                && (rules.erases(of(key), change)
                        || erasesOf(key).stream().anyMatch(erase -> Waiting.isDroppedBy(erase, change, rules)));
    }

    /** For an element without a time that can be read. It may be as old as any, unless it came after the key's erases. */
    boolean takesUndated(Key key, LogPlace place) {
        return erasures.containsKey(key)
                && (of(key).blocks() || place.arrival() <= Math.max(of(key).arrivedBy(), lastArrival(key)));
    }

    private void add(Key key, Change erase) {
        List<Change> known = erases.computeIfAbsent(key, first -> new ArrayList<>(1));
        if (!known.contains(erase)) {
            known.add(erase);
            erasures.merge(key, Erasure.of(erase), Erasure::and);
            eraseMerged(key);
        }
    }

    private void eraseMerged(Key key) {
        Erasure erasure = of(key);
        for (Change merge : merges.getOrDefault(key, List.of())) {
            if (erasure.covers(merge.position())) {
                IntStream.range(0, merge.patch().size())
                        .mapToObj(i -> new Key(merge.patch().name(i)))
                        .filter(merged -> !of(merged).and(erasure).equals(of(merged)))
                        .forEach(merged -> add(merged, erasure.change(lastArrival(key))));
            }
        }
    }
}
