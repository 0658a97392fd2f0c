package dev.retcon.mend.purge;

import dev.retcon.engine.model.InputRecord;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The records of one topic that a purge changes. It holds only their offsets, since there may be millions. */
final class Edits {
    private final String topic;
    private final Editor editor;
    private final Map<Integer, LongStream.Builder> offsets = new TreeMap<>();
    private long count;

    /** Tells what becomes of a record. */
    interface Editor {
        /** Null drops the record, as compaction would. */
        @Nullable
        InputRecord edit(InputRecord record);
    }

    Edits(String topic, Editor editor) {
        this.topic = topic;
        this.editor = editor;
    }

    /** The records of a partition must come in their order. */
    void add(InputRecord record) {
        offsets.computeIfAbsent(record.partition(), first -> LongStream.builder())
                .add(record.offset());
        count++;
    }

    long count() {
        return count;
    }

    /** Can be called once. */
    void applyTo(SegmentFiles files) {
        offsets.forEach((partition, found) -> files.rewrite(
                new TopicPartition(topic, partition), found.build().toArray(), editor));
    }
}
