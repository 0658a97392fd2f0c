package dev.retcon.read.explain;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change of a key, as it was read.
 *
 * @param file the file that it was loaded from, with the line if that is known
 * @param undoneBy the id of an order that takes it back
 * @param unread whether the job has yet to read it
 */
public record FoundChange(
        Change change, @Nullable String file, @Nullable String undoneBy, boolean unread) {
    /** In the order of their arrival. Within a partition the offsets decide, whatever its producers' clocks said. */
    public static List<FoundChange> asArrived(Collection<FoundChange> changes) {
        Map<Map.Entry<String, Integer>, Long> clocks = new HashMap<>();
        List<Map.Entry<Long, FoundChange>> timed = new ArrayList<>();
        for (FoundChange one : changes.stream()
                .sorted(Comparator.comparing(FoundChange::place))
                .toList()) {
            LogPlace place = one.place();
            long clock = clocks.merge(Map.entry(place.topic(), place.partition()), place.arrival(), Math::max);
            timed.add(Map.entry(clock, one));
        }
        return timed.stream()
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    /** The erases that were ordered for a key, without those that only put an erase of the inputs on record. */
    public static List<FoundChange> ofErases(OrderHistory orders, String table, Key key) {
        return orders.all(Erase.class).stream()
                .filter(erase -> !erase.noted()
                        && erase.table().equals(table)
                        && erase.keys().contains(key.json()))
                .map(erase -> new FoundChange(erase.change(), null, null, false))
                .toList();
    }

    public LogPlace place() {
        return change.position().place();
    }

    FoundChange from(@Nullable String name) {
        return new FoundChange(change, name, undoneBy, unread);
    }
}
