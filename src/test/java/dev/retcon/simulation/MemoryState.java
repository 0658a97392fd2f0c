package dev.retcon.simulation;

import dev.retcon.engine.Standing;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.state.CloseFormat;
import dev.retcon.state.Documents;
import dev.retcon.state.SerializedPageStore;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a checkpoint holds, as the bytes that Flink would store. */
final class MemoryState {
    private final Map<TableKey, Stored> stored = new LinkedHashMap<>();
    private List<byte[]> standings = List.of();
    private byte[] closeRecords = CloseFormat.write(Map.of());

    /** A key's bytes, and the way to them. */
    private record Stored(Map<String, byte[]> cells, SerializedPageStore store) {
        Stored(Map<String, byte[]> cells) {
            this(cells, new SerializedPageStore(cells));
        }
    }

    private record Saved(Map<String, Standing> tables) {}

    PageStore storeOf(TableKey key) {
        return stored.computeIfAbsent(key, first -> new Stored(new HashMap<>())).store();
    }

    /** The keys that have a head, by which the job finds them. */
    List<TableKey> keys() {
        return List.copyOf(stores().keySet());
    }

    Map<TableKey, PageStore> stores() {
        Map<TableKey, PageStore> stores = new LinkedHashMap<>();
        stored.forEach((key, own) -> {
            if (own.store().hasHead()) {
                stores.put(key, own.store());
            }
        });
        return stores;
    }

    String bytesOf(String table) {
        StringBuilder text = new StringBuilder();
        stored.forEach((key, own) -> {
            if (key.table().equals(table)) {
                own.cells().values().forEach(bytes -> text.append(new String(bytes, StandardCharsets.ISO_8859_1)));
            }
        });
        return text.toString();
    }

    /** Each subtask saves how far it is, and the first also the close records. */
    void save(List<StandingOrders> subtasks) {
        standings = subtasks.stream()
                .map(orders -> Documents.write(new Saved(orders.standings())))
                .toList();
        closeRecords = CloseFormat.write(subtasks.get(0).closeRecords());
    }

    /** Each subtask goes on from what all of them have saved. */
    void restore(StandingOrders subtask, OrderHistory history) {
        Map<String, Standing> joined = new HashMap<>();
        standings.forEach(json -> Documents.read(json, Saved.class)
                .tables()
                .forEach((table, own) -> joined.merge(table, own, Standing::and)));
        closeRecords().forEach(subtask::add);
        subtask.resume(joined, history);
    }

    Map<String, List<CloseRecord>> closeRecords() {
        return CloseFormat.read(closeRecords);
    }

    /** The state that a rebuild starts with. It has no keys, and has yet to take all orders. */
    static MemoryState with(Map<String, List<CloseRecord>> renewed) {
        MemoryState next = new MemoryState();

        next.closeRecords = CloseFormat.write(renewed);
        return next;
    }
}
