package dev.retcon.state;

import dev.retcon.engine.timeline.ends.Closing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The records that have closed extracts, and the truncates, by table.
 *
 * <pre>
 * all      count format, count, then that many times: text table, count, then that many closings
 * closing  change, text load, count partitions
 * </pre>
 */
public final class ClosingFormat {
    private ClosingFormat() {}

    public static byte[] write(Map<String, List<Closing>> tables) {
        StateOutput out = new StateOutput();
        out.begin();
        out.count(StoredSerializer.VERSION);
        out.count(tables.size());
        tables.forEach((table, closings) -> {
            out.text(table);
            out.count(closings.size());
            for (Closing closing : closings) {
                ChangeFormat.write(out, closing.end(), List.of());
                out.text(closing.load());
                out.count(closing.partitions());
            }
        });
        return Arrays.copyOf(out.buffer(), out.size());
    }

    public static Map<String, List<Closing>> read(byte[] bytes) {
        StateInput in = new StateInput();
        in.begin(bytes, 0);
        StoredSerializerSnapshot.requireKnown(in.smallCount());
        Map<String, List<Closing>> tables = new TreeMap<>();
        for (int left = in.smallCount(); left > 0; left--) {
            List<Closing> closings = new ArrayList<>();
            tables.put(in.text(), closings);
            for (int count = in.smallCount(); count > 0; count--) {
                closings.add(new Closing(ChangeFormat.read(in, List.of()), in.text(), in.smallCount()));
            }
        }
        return tables;
    }
}
