package dev.retcon.commit;

import dev.retcon.state.Documents;
import dev.retcon.state.StoredSerializer;
import dev.retcon.state.StoredSerializerSnapshot;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;

/**
 * What the state knows of the outputs. Each subtask stores its part as a JSON document in union state.
 *
 * @param format the version of this document
 * @param marks those that the commits topic holds once this state's transactions are committed, by their keys there
 * @param tables every table that has had state, also one that the job file no longer has
 */
public record Ledger(int format, Map<String, Mark> marks, Map<String, RecordedTable> tables) {
    public static final String STATE_NAME = "ledger";

    public static Ledger of(Map<String, Mark> marks, Map<String, RecordedTable> tables) {
        return new Ledger(StoredSerializer.VERSION, marks, tables);
    }

    public static ListStateDescriptor<byte[]> descriptor() {
        return new ListStateDescriptor<>(STATE_NAME, BytePrimitiveArraySerializer.INSTANCE);
    }

    /** The whole ledger, from the stored parts. */
    public static Ledger join(Iterable<byte[]> parts) {
        Map<String, Mark> marks = new HashMap<>();
        Map<String, RecordedTable> tables = new HashMap<>();
        for (byte[] json : parts) {
            Ledger part = Documents.read(json, Ledger.class);
            StoredSerializerSnapshot.requireKnown(part.format);
            marks.putAll(part.marks);
            tables.putAll(part.tables);
        }
        return of(marks, tables);
    }
}
