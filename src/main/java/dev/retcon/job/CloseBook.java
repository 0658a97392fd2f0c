package dev.retcon.job;

import dev.retcon.engine.timeline.ends.Close;
import dev.retcon.engine.timeline.ends.Closing;
import dev.retcon.state.ClosingFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.OperatorStateStore;

/**
 * The truncates and extracts that the inputs have brought. A decoder broadcasts such a record at once, while the rows
 * ahead of it may still be held back. So it counts only from the next barrier, by which they have all arrived. Every
 * subtask then knows the same, and the first stores it.
 */
final class CloseBook {
    private final ListState<byte[]> state;
    private final Map<String, List<Closing>> closings = new HashMap<>();
    private final Map<String, List<Close>> closes = new HashMap<>();
    private final List<byte[]> arrived = new ArrayList<>();
    private List<byte[]> stored = List.of();

    CloseBook(OperatorStateStore store) throws Exception {
        state = store.getUnionListState(Uids.closes());
        state.get().forEach(arrived::add);
        admit();
    }

    /** @param bytes as {@link ClosingFormat} has them */
    void add(byte[] bytes) {
        arrived.add(bytes);
    }

    /** Lets what has arrived count, and says whether anything had. */
    boolean admit() {
        if (arrived.isEmpty()) {
            return false;
        }
        arrived.forEach(bytes -> ClosingFormat.read(bytes)
                .forEach((table, more) -> closings.computeIfAbsent(table, first -> new ArrayList<>())
                        .addAll(more)));
        arrived.clear();
        closings.forEach((table, all) -> closes.put(table, Close.of(all)));
        stored = List.of(ClosingFormat.write(closings));
        return true;
    }

    /** Also those that have been taken back. */
    List<Close> of(String table) {
        return closes.getOrDefault(table, List.of());
    }

    void snapshot(boolean first) throws Exception {
        state.update(first ? stored : List.of());
    }
}
