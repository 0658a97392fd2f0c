package dev.retcon.mend.erase;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Erase;
import dev.retcon.job.settings.Mappings.Mapping;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The erases that a new table gets as its own, from the tables that have the same keys. */
final class Bequest {
    private final Table table;
    private final Map<Key, Erasure> known;
    private final long at;
    private final Map<Terms, List<Key>> keys = new LinkedHashMap<>();

    private record Terms(String from, Erasure erasure, long arrival) {}

    /** @param known what the orders say of the table already */
    Bequest(Table table, Map<Key, Erasure> known, long at) {
        this.table = table;
        this.known = known;
        this.at = at;
    }

    /** An erase that names only a time means nothing in a table with other times. Its {@link Legacy} keeps those records out. */
    void add(Mapping ancestor, Mapping heir, TableErasures erasures) {
        boolean sameTimes = Likeness.sameTimes(ancestor, heir);
        for (Key key : erasures.keys()) {
            Erasure erasure = erasures.of(key);
            if (!sameTimes && erasure.barredAt() == Erasure.NEVER) {
                continue;
            }
            Erasure own =
                    sameTimes ? erasure : erasure.retimed(table.momentOf(Instant.ofEpochMilli(erasure.barredAt())));
            Erasure before = known.getOrDefault(key, Erasure.NONE);
            if (!known.merge(key, own, Erasure::and).equals(before)) {
                keys.computeIfAbsent(
                                new Terms(ancestor.table().name(), own, erasures.arrivalOfOrder(key)),
                                first -> new ArrayList<>())
                        .add(key);
            }
        }
    }

    List<Erase> orders(String id) {
        return keys.entrySet().stream()
                .flatMap(each -> Erase.inherited(
                        id,
                        at,
                        table.name(),
                        each.getValue(),
                        each.getKey().erasure().change(each.getKey().arrival()),
                        each.getKey().from())
                        .stream())
                .toList();
    }
}
