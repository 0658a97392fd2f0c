package dev.retcon.job.progress;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.orders.OrderLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;

/**
 * What a job's inputs held at one moment, to compare with how far the job has read. Offsets alone cannot tell whether
 * anything is left, since a transactional input ends in markers that the job never reads.
 */
public final class Backlog {
    /** Up to this many, the records that are left are counted by reading them. */
    private static final long EXACT_LIMIT = 10_000;

    private final Job job;
    private final long at = System.currentTimeMillis();
    private final List<Source> sources = new ArrayList<>();

    /**
     * How far one input is behind.
     *
     * @param exact false if {@code records} is a number of offsets, which includes markers and aborted records
     * @param lost whether what the job was to read next is no longer in the topic
     * @param since the Kafka timestamp of the record that has waited longest
     */
    public record Lag(Table table, Input input, long records, boolean exact, boolean lost, OptionalLong since) {}

    private record Source(Table table, Input input, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
        Optional<ReadOffset> progress(JobProgress done, TopicPartition partition) {
            return done.offset(table, input, partition.partition());
        }

        Map<TopicPartition, Long> committed(JobProgress done) {
            Map<TopicPartition, Long> offsets = new HashMap<>();
            for (TopicPartition partition : ends.keySet()) {
                progress(done, partition).ifPresent(progress -> offsets.put(partition, progress.offset()));
            }
            return offsets;
        }

        boolean hasLost(JobProgress done) {
            return committed(done).entrySet().stream()
                    .anyMatch(next -> next.getValue() < starts.getOrDefault(next.getKey(), 0L)
                            || next.getValue() > ends.getOrDefault(next.getKey(), 0L));
        }
    }

    /** Notes where each input starts and ends now. */
    public Backlog(Job job) {
        this.job = job;
        for (Table table : job.tables()) {
            for (Input input : table.inputs()) {
                sources.add(new Source(
                        table,
                        input,
                        TopicReader.starts(job.kafka(), input.topic()),
                        TopicReader.stableEnds(job.kafka(), input.topic())));
            }
        }
    }

    /** Whether a run would find nothing to read, no change whose time has come, and no loss to refuse or accept. */
    public boolean isEmpty(JobProgress done) {
        return sources.stream().noneMatch(source -> source.hasLost(done) || hasRecords(source, done))
                && done.waiting().filter(pending -> !pending.anyDue(at)).isPresent()
                && done.orderProgress().filter(this::hasDoneAllOrders).isPresent();
    }

    /** Read the progress before making this backlog, or a running job could seem to be past an input's end. */
    public List<Lag> lags(JobProgress done) {
        return sources.stream().map(source -> lag(source, done)).toList();
    }

    /**
     * Whether a run has committed all of this backlog. What earlier runs reported does not count, because this one may
     * have started from older state.
     */
    public boolean isTakenInBy(long run, JobProgress done) {
        return sources.stream()
                        .allMatch(source ->
                                source.ends().keySet().stream().allMatch(partition -> source.progress(done, partition)
                                                .filter(progress -> progress.run() == run)
                                                .isPresent())
                                        && !hasRecords(source, done))
                && done.waiting()
                        .filter(pending -> pending.run() == run && !pending.anyDue(at))
                        .isPresent()
                && done.orderProgress()
                        .filter(progress -> progress.run() == run && hasDoneAllOrders(progress))
                        .isPresent();
    }

    /**
     * This looks up to the present end of the orders topic, because the job writes orders there too. The receipts of
     * loads on that topic are not orders.
     */
    private boolean hasDoneAllOrders(OrderProgress progress) {
        return !progress.sweeping() && !OrderLog.hasOrdersFrom(job, progress.read());
    }

    private boolean hasRecords(Source source, JobProgress done) {
        return TopicReader.hasRecords(job.kafka(), source.committed(done), source.ends());
    }

    private Lag lag(Source source, JobProgress done) {
        Map<TopicPartition, Long> from = new HashMap<>(source.starts());
        source.committed(done).forEach((partition, offset) -> from.merge(partition, offset, Math::max));
        long records = TopicReader.count(job.kafka(), from, source.ends(), EXACT_LIMIT);
        long offsets = source.ends().entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - from.getOrDefault(end.getKey(), 0L)))
                .sum();
        boolean exact = records < EXACT_LIMIT;
        OptionalLong since = records == 0 ? OptionalLong.empty() : TopicReader.oldest(job.kafka(), from, source.ends());
        return new Lag(source.table(), source.input(), exact ? records : offsets, exact, source.hasLost(done), since);
    }
}
