package dev.retcon.kafka.connector;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.kafka.client.BrokerFaults;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the connector's reader so that lost input is noticed. When it is given a partition, it checks that the saved
 * offset still exists, and that the record before it is still the one that was read last.
 *
 * <p>The connector saves the offset after the last record. In a transactional topic a transaction marker lies there,
 * and once that has expired it would look like lost input. So the saved offset is moved past trailing markers.
 */
final class InputReader implements SourceReader<Fetched, KafkaPartitionSplit> {
    private final SourceReader<Fetched, KafkaPartitionSplit> reader;
    private final Job job;
    private final InputLog log;
    private final Map<Integer, Reading> readings = new HashMap<>();
    private final Queue<Fetched> announced = new ArrayDeque<>();
    private final Map<TopicPartition, Saved> saved = new HashMap<>();
    private CompletableFuture<Void> wakeUp = CompletableFuture.completedFuture(null);

    /** Where the connector's reader stood at the last checkpoint, and the offset that was saved for it. */
    private record Saved(long read, long offset) {}

    /** What has been read of one partition. */
    private final class Reading {
        private @Nullable KafkaPartitionSplit takenUp;
        private @Nullable Fingerprint fingerprint;
        private @Nullable InputRecord newest;

        Reading(KafkaPartitionSplit split) {
            takenUp = split;
            fingerprint = ReadSplit.lastOf(split);
        }

        /**
         * Checks for a truncated log at the first record. From then on Kafka's consumer does so, by the leader epoch.
         */
        void add(@Nullable InputRecord record) {
            if (takenUp != null && wasCut(takenUp)) {
                throw new KafkaException(
                        takenUp.getTopicPartition() + " was cut short while the job waited for records");
            }
            takenUp = null;
            newest = record;
        }

        @Nullable
        Fingerprint last() {
            if (newest != null) {
                fingerprint = Fingerprint.of(newest.offset(), newest.timestamp(), newest.key(), newest.value());
                newest = null;
            }
            return fingerprint;
        }
    }

    InputReader(SourceReader<Fetched, KafkaPartitionSplit> reader, Job job) {
        this.reader = reader;
        this.job = job;
        this.log = new InputLog(job);
    }

    @Override
    public void addSplits(List<KafkaPartitionSplit> splits) {
        List<KafkaPartitionSplit> checked =
                BrokerFaults.inJob(job.kafka(), () -> log.resumeAt(splits, loss -> InputLoss.report(job, loss)));
        for (KafkaPartitionSplit split : checked) {
            readings.put(split.getPartition(), new Reading(split));
            announce(split.getTopicPartition(), split.getStartingOffset());
        }
        reader.addSplits(checked);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Fetched> output) throws Exception {
        if (announced.isEmpty()) {
            return reader.pollNext(new WatchedOutput(
                    output, fetched -> reading(fetched.partition()).add(fetched.record())));
        }
        output.collect(announced.remove());
        return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        if (!announced.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        // Flink listens to the first future that it gets until that completes, and ignores any other.
        if (wakeUp.isDone()) {
            wakeUp = reader.isAvailable().copy();
        }
        return wakeUp;
    }

    @Override
    public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
        Map<TopicPartition, Long> read = offsetsOf(reader.snapshotState(checkpointId));
        Map<TopicPartition, Long> ends = log.ends(read.keySet());
        List<KafkaPartitionSplit> splits = new ArrayList<>();
        read.forEach((partition, offset) -> splits.add(ReadSplit.of(
                partition,
                offsetToSave(partition, offset, ends.getOrDefault(partition, 0L)),
                reading(partition.partition()).last())));
        return splits;
    }

    private long offsetToSave(TopicPartition partition, long read, long end) {
        Saved last = saved.getOrDefault(partition, new Saved(-1, -1));
        boolean idle = last.read() == read;
        long offset = idle ? last.offset() : read;
        // Checking for markers costs a fetch. A busy partition is checked only if exactly one offset is left to read.
        if (end > offset && (idle || end == offset + 1) && log.hasOnlyMarkers(partition, offset, end)) {
            offset = end;
            announce(partition, offset);
        }
        saved.put(partition, new Saved(read, offset));
        return offset;
    }

    private boolean wasCut(KafkaPartitionSplit split) {
        return BrokerFaults.inJob(job.kafka(), () -> log.wasCut(split));
    }

    private Reading reading(int partition) {
        return Objects.requireNonNull(readings.get(partition));
    }

    private void announce(TopicPartition partition, long offset) {
        announced.add(new Fetched(partition.partition(), offset, null));
        wakeUp.complete(null);
    }

    private static Map<TopicPartition, Long> offsetsOf(List<KafkaPartitionSplit> splits) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        splits.forEach(split -> offsets.put(split.getTopicPartition(), split.getStartingOffset()));
        return offsets;
    }

    @Override
    public void start() {
        reader.start();
    }

    @Override
    public void notifyNoMoreSplits() {
        reader.notifyNoMoreSplits();
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        reader.notifyCheckpointComplete(checkpointId);
    }

    /** Only logs a failure, for the reason that {@link PooledWriter#close} gives. */
    @Override
    public void close() {
        Utils.closeQuietly(reader, "the reader");
        Utils.closeQuietly(log, "the reader's consumer");
    }
}
