package dev.retcon.mend.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.KafkaSettings;
import dev.retcon.kafka.client.TopicReader;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.apache.kafka.common.TopicPartition;

/**
 * Shows that the outputs hold just the rows that the state gives, without the sort that a {@link Comparison} needs. A hash of
 * each row of the state is added to a sum, and one of each row that a topic holds in the end is taken off.
 */
final class Checksum {
    private static final String SUM = "checksum";

    private Checksum() {}

    /** @param accumulators of a job that has run these functions */
    static boolean isBalanced(Map<String, Object> accumulators) {
        return accumulators.getOrDefault(SUM, 0L).equals(0L);
    }

    /** Adds the state's rows. Like the function below, it emits nothing. */
    static final class OfState extends RichFlatMapFunction<Sighting, Boolean> {
        private static final long serialVersionUID = 1L;

        private final LongCounter sum = new LongCounter();

        @Override
        public void open(OpenContext context) {
            getRuntimeContext().addAccumulator(SUM, sum);
        }

        @Override
        public void flatMap(Sighting row, Collector<Boolean> none) {
            if (row.value() != null) {
                sum.add(hash(placeOf(row), row.value()));
            }
        }
    }

    /** Takes off the rows of each partition whose number it gets. */
    static final class OfTopic extends RichFlatMapFunction<Long, Boolean> {
        private static final long serialVersionUID = 1L;

        /** What an entry of a hash map takes, so often that several tasks fit the heap. */
        private static final int BYTES_FOR_A_ROW = 80 * 8;

        private final KafkaSettings kafka;
        private final String topic;
        private final Map<TopicPartition, Long> ends;
        private final TopicRows rows;

        OfTopic(KafkaSettings kafka, String topic, Map<TopicPartition, Long> ends, TopicRows rows) {
            this.kafka = kafka;
            this.topic = topic;
            this.ends = ends;
            this.rows = rows;
        }

        @Override
        public void flatMap(Long number, Collector<Boolean> none) {
            TopicPartition partition = new TopicPartition(topic, number.intValue());
            long room = Runtime.getRuntime().maxMemory() / BYTES_FOR_A_ROW;
            Map<Long, Long> held = new HashMap<>();
            boolean whole =
                    TopicReader.scan(kafka, Map.of(), Map.of(partition, ends.getOrDefault(partition, 0L)), record -> {
                        rows.read(record, row -> {
                            if (row.value() == null) {
                                held.remove(placeOf(row));
                            } else {
                                long place = placeOf(row);
                                held.put(place, hash(place, row.value()));
                            }
                        });
                        return held.size() <= room;
                    });
            // Rows that do not fit leave the sum unbalanced, and so to the comparison, which sorts on disk.
            getRuntimeContext()
                    .getLongCounter(SUM)
                    .add(
                            whole
                                    ? -held.values().stream()
                                            .mapToLong(Long::longValue)
                                            .sum()
                                    : 1);
        }
    }

    /** A stray record is in no place that the state knows. */
    private static long placeOf(Sighting row) {
        return hash(
                hash(row.source() == Sighting.Source.STRAY ? 1 : 0, row.topic().getBytes(UTF_8)), row.rowKey());
    }

    /** Two CRCs make 64 bits at the speed of the hardware. They are linear, so they are scrambled before they are added up. */
    private static long hash(long seed, byte[] bytes) {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        high.update(bytes);
        low.update(bytes);
        return new SplittableRandom(seed ^ (high.getValue() << Integer.SIZE | low.getValue())).nextLong();
    }
}
