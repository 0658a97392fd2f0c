package dev.retcon.mend.erase;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Omissions;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.settings.Mappings;
import dev.retcon.job.settings.Mappings.Mapping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the elements of a record that one input must omit, because an earlier table has erased them. It decodes the record as
 * that table does or did. For one thread.
 *
 * <p>{@link Heirs} runs it over what a topic holds when the input is new. The job runs it over what comes later, since a late
 * change or the next extract may be of an erased key too.
 */
public final class Legacy {
    private final MappedInput heir;
    private final List<MappedInput> ancestors;
    private final Omissions omissions;
    private final Inheritance order;
    private final List<Omissions.Place> unrecorded = new ArrayList<>();

    /** @param order names the heir and what it inherits */
    Legacy(MappedInput heir, List<MappedInput> ancestors, Inheritance order, OrderHistory orders) {
        this.heir = heir;
        this.ancestors = ancestors;
        this.order = order;
        omissions = Omissions.of(
                orders.all(Inheritance.class),
                order.table(),
                heir.mapping().input().id());
    }

    /**
     * Of an input that has had an {@link Inheritance}. The keys that its table has got as erases of its own are left to the
     * table, so a table that was only renamed decodes nothing twice.
     */
    public static Legacy of(Table table, Input input, Map<String, Mappings> mappings, OrderHistory orders) {
        Mapping heir = new Mapping(table, input, true, null);
        Inheritance order = orders.inheritance(table.name(), input.id()).orElseThrow();
        Map<Key, Erasure> own = orders.erasures(table.name());
        List<MappedInput> ancestors = new ArrayList<>();
        for (String name : order.from()) {
            TableErasures erasures = erasures(name, heir, orders, order.upTo());
            orders.all(Erase.class).stream()
                    .filter(erase -> erase.table().equals(table.name()) && name.equals(erase.inheritedFrom()))
                    .forEach(erasures::remove);
            List<Mapping> ways = ways(mappings, name, heir);
            if (ways.stream().allMatch(way -> Likeness.sameKeys(way, heir) && Likeness.sameTimes(way, heir))) {
                // An erase that several tables have is handed down by only one of them.
                erasures.removeWithin(own);
            }
            ways.stream()
                    .filter(way -> !erasures.isEmpty() && !(name.equals(table.name()) && Likeness.sameKeys(way, heir)))
                    .forEach(way -> ancestors.add(new MappedInput(way, erasures, OrderHistory.EMPTY)));
        }
        return new Legacy(new MappedInput(heir, new TableErasures(), OrderHistory.EMPTY), ancestors, order, orders);
    }

    /** How a table has read the heir's topic, other than through the heir. */
    static List<Mapping> ways(Map<String, Mappings> mappings, String table, Mapping heir) {
        return mappings.getOrDefault(table, Mappings.NONE).all().stream()
                .filter(way -> way.input().topic().equals(heir.input().topic()))
                .filter(way -> !(table.equals(heir.table().name())
                        && way.input().id().equals(heir.input().id())))
                .toList();
    }

    /**
     * What the heir inherits of a table's erases. That is none of a command which was given while the job file had the heir
     * already, since the command would have named it. Nor is it what the job has noted in the wake of such a command.
     */
    static TableErasures erasures(String table, Mapping heir, OrderHistory orders, long upTo) {
        String path = heir.input().id().path(heir.table().name());
        TableErasures erasures = new TableErasures();
        Set<String> spared = new HashSet<>();
        for (OrderHistory.Entry entry : orders.entries()) {
            if (entry.order() instanceof Erase erase && erase.table().equals(table)) {
                if (erase.lifts()) {
                    lift(erasures, erase);
                } else if (erase.jobFile() != null && erase.jobFile().inputs().contains(path)) {
                    spared.addAll(erase.keys());
                } else if ((entry.offset() <= upTo || erase.inheritedFrom() != null || givesTheTimeOf(erasures, erase))
                        && !(erase.noted() && spared.containsAll(erase.keys()))) {
                    erasures.add(erase);
                }
            }
        }
        return erasures;
    }

    /** The end of a block takes all that has arrived, so it counts only as far as the block itself was inherited. */
    private static void lift(TableErasures inherited, Erase unblock) {
        for (String json : unblock.keys()) {
            Key key = new Key(json);
            if (inherited.of(key).barsExtracts()) {
                Erase.of(
                                unblock.id(),
                                unblock.at(),
                                unblock.table(),
                                List.of(key),
                                inherited.of(key).lifting(unblock.at()))
                        .forEach(inherited::add);
            }
        }
    }

    /**
     * In a table of numbers, a command does not know up to what time it erases. The job notes that when it carries the
     * command out, which may be after the heir's first start.
     */
    private static boolean givesTheTimeOf(TableErasures inherited, Erase note) {
        return note.noted()
                && note.record() == null
                && note.erasure().timeless()
                && note.keys().stream()
                        .allMatch(key -> inherited.of(new Key(key)).arrivedBy()
                                == note.erasure().arrivedBy());
    }

    /** All that the input omits, with what {@link #meet} has found. */
    public Omissions omissions() {
        return omissions;
    }

    /** Whether a record can add to the omissions. */
    public boolean hasAncestors() {
        return !ancestors.isEmpty();
    }

    /** Adds what the record holds of erased keys to the omissions. */
    public void meet(InputRecord record) {
        for (MappedInput ancestor : ancestors) {
            boolean otherKind = Likeness.excludeEachOther(
                    ancestor.mapping().input(), heir.mapping().input());
            if (ancestor.mapping().mayHaveRead(record)) {
                List<MappedInput.Found> own = ancestor.judge(record).stream()
                        .filter(each -> !(each.skipped() && otherKind))
                        .toList();
                if (own.stream().anyMatch(each -> each.element().isErased())) {
                    omit(record, own);
                }
            }
        }
    }

    /** The orders that put on record what has been found since the last call. Empty if nothing has. */
    public List<Inheritance> takeNews() {
        List<Inheritance> news = unrecorded.isEmpty() ? List.of() : order.omitting(unrecorded);
        unrecorded.clear();
        return news;
    }

    /**
     * An element can be about several keys, of which only some are erased. Both tables give those in the same order, so the
     * heir omits the keys at the same places.
     */
    private void omit(InputRecord record, List<MappedInput.Found> ofAncestor) {
        Reading reading = heir.read(record);
        Map<Part, List<Element>> parts = ofAncestor.stream()
                .map(MappedInput.Found::element)
                .collect(Collectors.groupingBy(Element::part, LinkedHashMap::new, Collectors.toList()));
        if (reading.isWhole() && heir.hasErasures()) {
            // The table's own erases know best. They let an extract go on listing a key whose row they bar, and they
            // spare a change that sequence_wins moves past their time.
            List<Element> own =
                    heir.judge(record).stream().map(MappedInput.Found::element).toList();
            parts.entrySet()
                    .removeIf(part -> erasesAsMuch(
                            own.stream()
                                    .filter(each -> each.part().overlaps(part.getKey()))
                                    .toList(),
                            part.getValue()));
        }
        parts.forEach((part, keys) -> {
            boolean allKeys = keys.stream().allMatch(Element::isErased);
            if (allKeys && reading.isAllIn(part)) {
                add(Omissions.Place.of(keys.get(0).place(), Omissions.ALL, Omissions.ALL));
                return;
            }
            for (LogPlace place : reading.placesIn(part)) {
                for (int key = 0; key < (allKeys ? 1 : keys.size()); key++) {
                    if (keys.get(key).isErased()) {
                        add(Omissions.Place.of(place, place.element(), allKeys ? Omissions.ALL : key));
                    }
                }
            }
        });
    }

    private static boolean erasesAsMuch(List<Element> own, List<Element> ofAncestor) {
        return own.stream().allMatch(Element::isErased)
                || (own.size() == ofAncestor.size()
                        && IntStream.range(0, own.size())
                                .allMatch(key -> own.get(key).isErased()
                                        || !ofAncestor.get(key).isErased()));
    }

    private void add(Omissions.Place place) {
        if (omissions.add(place)) {
            unrecorded.add(place);
        }
    }
}
