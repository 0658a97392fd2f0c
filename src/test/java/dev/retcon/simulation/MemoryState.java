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
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a checkpoint holds, as the bytes that Flink would store. */
final class MemoryState {
    private final Map<TableKey, Map<String, byte[]>> cells = new TreeMap<>(Comparator.comparing(TableKey::text));
    private List<byte[]> standings = List.of();
    private byte[] closeRecords = CloseFormat.write(Map.of());

    private record Saved(Map<String, Standing> tables) {}

    PageStore storeOf(TableKey key) {
        return new SerializedPageStore(cells.computeIfAbsent(key, first -> new HashMap<>()));
    }

    /** The keys that have a head, by which the job finds them. */
    List<TableKey> keys() {
        return cells.keySet().stream()
                .filter(key -> storeOf(key).head() != null)
                .toList();
    }

    String bytesOf(String table) {
        StringBuilder text = new StringBuilder();
        cells.forEach((key, values) -> {
            if (key.table().equals(table)) {
                values.values().forEach(bytes -> text.append(new String(bytes, StandardCharsets.ISO_8859_1)));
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
