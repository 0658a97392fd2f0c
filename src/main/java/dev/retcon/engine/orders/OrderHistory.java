package dev.retcon.engine.orders;

import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.prune.Horizon;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * All that the orders topic holds, as one read has found it.
 *
 * @param entries in the order of their offsets
 * @param unreadable the offsets of records that are no orders
 */
public record OrderHistory(List<Entry> entries, List<Long> unreadable) {
    public static final OrderHistory EMPTY = new OrderHistory(List.of(), List.of());

    /** One record of an order. */
    public record Entry(long offset, Order order) {}

    public boolean has(long offset, String id) {
        return entries.stream()
                .anyMatch(
                        entry -> entry.offset() == offset && entry.order().id().equals(id));
    }

    /** The records of one kind. */
    public <T extends Order> List<T> all(Class<T> kind) {
        return entries.stream()
                .map(Entry::order)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** Each undo once, without the keys to visit. */
    public List<Undo> undos() {
        Map<String, Undo> undos = new LinkedHashMap<>();
        all(Undo.class).forEach(undo -> undos.putIfAbsent(undo.id(), undo.visiting(Map.of())));
        return List.copyOf(undos.values());
    }

    /** All that is erased in a table, by key. The job puts on record what the records of its inputs erase, so those are here too. */
    public Map<Key, Erasure> erasures(String table) {
        Map<Key, Erasure> erasures = new HashMap<>();
        all(Erase.class).stream().filter(erase -> erase.table().equals(table)).forEach(erase -> erase.keys()
                .forEach(key -> erasures.merge(new Key(key), erase.erasure(), Erasure::and)));
        return erasures;
    }

    /** The last that an input has had. */
    public Optional<Inheritance> inheritance(String table, InputId input) {
        return all(Inheritance.class).stream()
                .filter(order -> order.isFor(table, input))
                .reduce((one, next) -> next);
    }

    /** By table, for those that have been pruned. */
    public Map<String, Horizon> horizons() {
        return all(Prune.class).stream().collect(Collectors.toMap(Prune::table, Prune::horizon, Horizon::and));
    }

    /** The last receipt of each file, oldest first. */
    public List<Receipt> receipts() {
        Map<String, Receipt> files = new LinkedHashMap<>();
        all(Receipt.class).forEach(receipt -> files.put(receipt.name(), receipt));
        return List.copyOf(files.values());
    }

    /**
     * The same, without the files that have been taken back for every key of every table.
     *
     * @param tables the job's rules, by table
     */
    public List<Receipt> standingReceipts(Map<String, Rules> tables) {
        Set<String> undone = new HashSet<>();
        undos().stream().filter(undo -> undo.isForAll(tables)).forEach(undo -> undone.addAll(undo.files()));
        return receipts().stream()
                .filter(receipt -> !undone.contains(receipt.name()))
                .toList();
    }
}
