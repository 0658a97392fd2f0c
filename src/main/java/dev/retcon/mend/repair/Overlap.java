package dev.retcon.mend.repair;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.job.commit.Mark;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.commits.Commits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * How far a job's outputs have moved on from the state that a listing reads.
 *
 * <p>No offset marks a checkpoint in a topic, since the transactions of the subtasks interleave. But all that was committed
 * before the newest checkpoint was picked is in that checkpoint, and all that is in it has reached the broker. So a key
 * without a record between those two points is in the topics just as in the state. Any other key is <em>moving</em>, and
 * {@link LiveRows} tells what the job had written of it.
 *
 * @param state the job's own, also in a rebuild; null if it has none
 * @param settled the offsets before which every record stems from that state or an earlier one. Null if they are not
 *     known, and every key then counts as moving
 * @param ends the offsets before which the topics are read
 */
public record Overlap(
        @Nullable String state,
        boolean running,
        @Nullable Map<TopicPartition, Long> settled,
        Map<TopicPartition, Long> ends) {
    private static final long POLL_MILLIS = 200;

    /** For a job that is stopped, and stays so. */
    static Overlap none(Job job) {
        Map<TopicPartition, Long> ends = stableEnds(job);
        return new Overlap(null, false, ends, ends);
    }

    /** @param newest picks the job's newest checkpoint and holds on to it */
    public static Overlap withNewest(Job job, Supplier<Optional<String>> newest, BooleanSupplier isRunning) {
        Map<TopicPartition, Long> settled = stableEnds(job);
        String state = newest.get().orElse(null);
        boolean running = awaitOpenTransactions(job, isRunning);
        return new Overlap(state, running, settled, stableEnds(job));
    }

    /** With a state that the user has named. Outputs that are ahead of it are a difference only once the job has stopped. */
    public static Overlap with(Job job, @Nullable String state, BooleanSupplier isRunning) {
        boolean running = awaitOpenTransactions(job, isRunning);
        Map<TopicPartition, Long> ends = stableEnds(job);
        // The marks of a transaction can stay hidden behind another that is open, after its rows are to be seen.
        boolean ahead = running
                && state != null
                && awaitOpenTransactions(job, isRunning)
                && Mark.lastCheckpoint(Mark.allIn(Commits.readStable(job))) > new SavedRun(state).checkpoint();
        return new Overlap(state, running, ahead ? null : ends, ends);
    }

    /** Whether the topics may hold anything that the job has written since the state. */
    boolean mayHaveMoved() {
        return running || !ends.equals(settled);
    }

    static Map<TopicPartition, Long> of(String topic, Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, Long> own = new HashMap<>(offsets);
        own.keySet().removeIf(partition -> !partition.topic().equals(topic));
        return own;
    }

    /** Returns false at once if the job is not running, since it then commits nothing. */
    private static boolean awaitOpenTransactions(Job job, BooleanSupplier isRunning) {
        List<String> topics =
                Stream.concat(outputs(job), Stream.of(job.commitsTopic())).toList();
        Map<TopicPartition, Long> written = TopicReader.ends(job.kafka(), topics, IsolationLevel.READ_UNCOMMITTED);
        while (isRunning.getAsBoolean()) {
            Map<TopicPartition, Long> stable = TopicReader.ends(job.kafka(), topics, IsolationLevel.READ_COMMITTED);
            if (written.entrySet().stream().allMatch(end -> stable.getOrDefault(end.getKey(), 0L) >= end.getValue())) {
                return true;
            }
            Utils.sleep(POLL_MILLIS);
        }
        return false;
    }

    private static Map<TopicPartition, Long> stableEnds(Job job) {
        return TopicReader.ends(job.kafka(), outputs(job).toList(), IsolationLevel.READ_COMMITTED);
    }

    private static Stream<String> outputs(Job job) {
        return job.tables().stream().flatMap(table -> table.outputs().stream()).map(Output::topic);
    }
}
