package dev.retcon.job.commit;

import dev.retcon.job.settings.RecordedTable;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.state.Documents;
import dev.retcon.state.StoredSerializer;
import dev.retcon.state.StoredSerializerSnapshot;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * What the state knows of the outputs. Each subtask stores its part as a JSON document in union state.
 *
 * @param format the version of this document
 * @param marks what the commits topic holds under each mark's key, once this state's transactions are committed
 * @param tables every table that has had state, also one that the job file no longer has
 * @param rebuilt null except in a savepoint that a rebuild has made
 */
public record Ledger(
        int format,
        Map<String, Mark> marks,
        Map<String, RecordedTable> tables,
        @Nullable Rebuilt rebuilt) {
    public static final String STATE_NAME = "ledger";

    /**
     * Where a rebuilt state came from, and how far it has read. Its savepoint has no state for the sources, so they get
     * their offsets from the copy of this in the {@link RepairNote}.
     *
     * @param from the marks of the state that it was made from
     * @param offsets the next offset to read, by an input's path and then by partition
     */
    public record Rebuilt(Map<String, Mark> from, Map<String, Map<Integer, Long>> offsets) {}

    public static Ledger of(Map<String, Mark> marks, Map<String, RecordedTable> tables) {
        return new Ledger(StoredSerializer.VERSION, marks, tables, null);
    }

    /** Its fresh mark keeps the job from starting there before the outputs are in line, and from the old state after. */
    public static Ledger ofRebuilt(long checkpoint, Map<String, RecordedTable> tables, Rebuilt origin) {
        String token = UUID.randomUUID().toString();
        return of(Map.of(CommitRecords.markKey(token, 0), new Mark(checkpoint, token)), tables)
                .with(origin);
    }

    /** Whether the state has written to topics, and this broker has none of those under the id that they had. */
    boolean isOfAnotherBroker(Map<String, TopicFacts> topics) {
        Set<String> known = new HashSet<>();
        for (RecordedTable table : tables.values()) {
            known.addAll(table.inputTopicIds().values());
            table.outputs().values().forEach(output -> known.add(output.topicId()));
        }
        known.remove("");
        return !known.isEmpty()
                && Collections.disjoint(known, TopicFacts.ids(topics).values());
    }

    /** Whether the outputs were last written by this state, or by the state that it was rebuilt from. */
    public boolean agreesWith(Commits commits) {
        return Mark.allIn(commits).equals(marks)
                || (rebuilt != null && Mark.allIn(commits).equals(rebuilt.from()));
    }

    /** The settings that the outputs are in line with. They are this ledger's, unless a repair from it has changed them. */
    public Map<String, RecordedTable> writtenUnder(Commits commits) {
        return RepairNote.in(commits)
                .filter(note -> note.holdsFor(this))
                .map(RepairNote::tables)
                .orElse(tables);
    }

    public Ledger with(@Nullable Rebuilt origin) {
        return new Ledger(format, marks, tables, origin);
    }

    public static ListStateDescriptor<byte[]> descriptor() {
        return new ListStateDescriptor<>(STATE_NAME, BytePrimitiveArraySerializer.INSTANCE);
    }

    /** The whole ledger, from the stored parts. */
    public static Ledger join(Iterable<byte[]> parts) {
        Map<String, Mark> marks = new HashMap<>();
        Map<String, RecordedTable> tables = new HashMap<>();
        Rebuilt rebuilt = null;
        for (byte[] json : parts) {
            Ledger part = Documents.read(json, Ledger.class);
            StoredSerializerSnapshot.requireKnown(part.format);
            marks.putAll(part.marks);
            tables.putAll(part.tables);
            rebuilt = part.rebuilt == null ? rebuilt : part.rebuilt;
        }
        return new Ledger(StoredSerializer.VERSION, marks, tables, rebuilt);
    }
}
