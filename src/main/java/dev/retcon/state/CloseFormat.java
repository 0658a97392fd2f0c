package dev.retcon.state;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.ends.KeyScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The truncates and the records that close extracts, by table.
 *
 * <pre>
 * all     count format, count, then that many times: text table, count, then that many records
 * record  change, text load, count partitions, and from format 3:
 *         count kind (truncate, extract's end, scoped end, scope's row), count, then that many times: count column, bytes
 * </pre>
 */
public final class CloseFormat {
    private static final List<CloseRecord.Kind> KINDS = List.of(
            CloseRecord.Kind.TRUNCATE,
            CloseRecord.Kind.EXTRACT_END,
            CloseRecord.Kind.SCOPED_END,
            CloseRecord.Kind.SCOPE_ROW);
    private static final int WITH_SCOPES = 3;

    private CloseFormat() {}

    public static byte[] write(Map<String, List<CloseRecord>> tables) {
        StateOutput out = new StateOutput();
        out.begin();
        out.count(StoredSerializer.VERSION);
        out.count(tables.size());
        tables.forEach((table, closeRecords) -> {
            out.text(table);
            out.count(closeRecords.size());
            closeRecords.forEach(closeRecord -> write(out, closeRecord));
        });
        return out.toBytes();
    }

    public static Map<String, List<CloseRecord>> read(byte[] bytes) {
        StateInput in = new StateInput();
        in.begin(bytes, 0);
        int format = in.smallCount();
        StoredSerializerSnapshot.requireKnown(format);
        Map<String, List<CloseRecord>> tables = new TreeMap<>();
        for (int left = in.smallCount(); left > 0; left--) {
            List<CloseRecord> closeRecords = new ArrayList<>();
            tables.put(in.text(), closeRecords);
            for (int count = in.smallCount(); count > 0; count--) {
                closeRecords.add(read(in, format));
            }
        }
        return tables;
    }

    private static void write(StateOutput out, CloseRecord closeRecord) {
        ChangeFormat.write(out, closeRecord.end(), List.of());
        out.text(closeRecord.load());
        out.count(closeRecord.partitions());
        out.count(KINDS.indexOf(closeRecord.kind()));
        KeyScope scope = closeRecord.scope();
        out.count(scope.columns().size());
        for (int i = 0; i < scope.columns().size(); i++) {
            out.count(scope.columns().get(i));
            out.bytes(scope.values().get(i).json());
        }
    }

    private static CloseRecord read(StateInput in, int format) {
        Change end = ChangeFormat.read(in, List.of());
        String load = in.text();
        int partitions = in.smallCount();
        if (format < WITH_SCOPES) {
            return new CloseRecord(
                    partitions == 0 ? CloseRecord.Kind.TRUNCATE : CloseRecord.Kind.EXTRACT_END,
                    end,
                    load,
                    partitions,
                    KeyScope.ALL);
        }
        CloseRecord.Kind kind = KINDS.get(in.smallCount());
        List<Integer> columns = new ArrayList<>();
        List<Literal> values = new ArrayList<>();
        for (int left = in.smallCount(); left > 0; left--) {
            columns.add(in.smallCount());
            values.add(Literal.ofJson(in.bytes()));
        }
        return new CloseRecord(kind, end, load, partitions, new KeyScope(columns, values));
    }
}
