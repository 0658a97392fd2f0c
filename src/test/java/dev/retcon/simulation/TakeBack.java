package dev.retcon.simulation;

import dev.retcon.engine.model.Refusal;
import dev.retcon.reference.Logged;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes back records from among those with these numbers: all by their arrival, those in the partition of the first, or
 * the load of the first.
 */
record TakeBack(
        By by,
        int first,
        int last,
        @Nullable String table,
        @Nullable String key) implements Operation {
    /** How the command names them. */
    enum By {
        ARRIVAL,
        OFFSETS,
        LOAD
    }

    @Override
    public void apply(Simulation simulation) {
        List<ExpectedTable> named = simulation.listedTables().stream()
                .filter(each -> table == null || each.name.equals(table))
                .toList();
        if (named.stream().anyMatch(simulation::mayBeMoving)) {
            return;
        }
        List<SentLog.Entry> readable = simulation.log.entries().stream()
                .filter(entry -> named.stream().anyMatch(each -> each.reads(entry.logged())))
                .toList();
        List<SentLog.Entry> range = readable.stream()
                .filter(entry -> entry.sent().number() >= first && entry.sent().number() <= last)
                .toList();
        if (range.isEmpty() || (by == By.LOAD && range.get(0).load() == null)) {
            return;
        }
        Logged start = range.get(0).logged();
        // A load without a receipt is found by its headers, and so only as far as it has not expired.
        List<Logged> chosen = (by == By.LOAD ? readable : range)
                .stream()
                        .filter(entry -> switch (by) {
                            case ARRIVAL -> true;
                            case OFFSETS ->
                                entry.logged().topic().equals(start.topic())
                                        && entry.logged().partition() == start.partition();
                            case LOAD ->
                                range.get(0).load().equals(entry.load()) && !simulation.log.hasExpired(entry.logged());
                        })
                        .map(SentLog.Entry::logged)
                        .toList();
        if (!chosen.isEmpty()) {
            Logged end = chosen.get(chosen.size() - 1);
            give(
                    simulation,
                    Set.copyOf(chosen),
                    switch (by) {
                        case ARRIVAL -> new Selection.Arrived(start.timestamp(), end.timestamp());
                        case OFFSETS ->
                            new Selection.Offsets(start.topic(), start.partition(), start.offset(), end.offset());
                        case LOAD -> new Selection.Load(range.get(0).load());
                    });
        }
    }

    private void give(Simulation simulation, Set<Logged> records, Selection selection) {
        try {
            simulation.product.undo(selection, table, key);
        } catch (Refusal refusal) {
            if (key == null || simulation.tables.get(table).model().survivors().holds(records::contains, key)) {
                throw new AssertionError("An undo of what the table holds was refused", refusal);
            }
            return;
        }
        // To name the job's only table is to name none.
        SentLog.StandingUndo undo = new SentLog.StandingUndo(
                records,
                key == null && simulation.listed.size() == 1 ? null : table,
                key,
                simulation.tables.values().stream()
                        .collect(Collectors.toMap(
                                each -> each.name, each -> each.model().prunes().horizon())));
        simulation.log.add(undo);
        simulation.tables.values().stream()
                .filter(each -> undo.isFor(each.name))
                .forEach(each -> each.model().undo(records::contains, key));
    }

    @Override
    public void checkWrites(TableReader reader) {
        reader.checkNoDetours(1);
    }
}
