package dev.retcon.job;

import dev.retcon.config.Job;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.Prune;
import dev.retcon.job.progress.CompactionDebt;
import dev.retcon.job.progress.Milestone;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/**
 * Gets the values that orders have removed out of one subtask's files, and so out of all later checkpoints. RocksDB drops an
 * old value only when a compaction meets it. Its options {@code ttl} and {@code periodic_compaction_seconds} would not do, as
 * it looks at them only after a flush or a compaction, and a quiet job has neither.
 *
 * <p>The compaction runs beside the task. The first barrier after its end commits a {@link Milestone}, together with a
 * checkpoint that has only the new files.
 */
public final class StateCompactor implements AutoCloseable {
    /** A compaction rewrites the whole state, so the orders of this long a time share one. */
    public static final ConfigOption<Duration> PAUSE =
            ConfigOptions.key("retcon.purge.pause").durationType().defaultValue(Duration.ofHours(12));

    private static final Set<Long> HURRIED_RUNS = ConcurrentHashMap.newKeySet();

    private final Submission submission;
    private final int subtask;
    private final KeyedStateBackend<?> backend;
    private final ListState<byte[]> stored;
    private final long pauseMillis;

    private Saved saved;
    private boolean reportedDebt;
    /** Whether an erase that a command gave has been read, and no milestone has reported it as carried out yet. */
    private boolean awaitsCommand;

    private @Nullable Running running;

    /**
     * @param news whether an order that removes values has been read since the last compaction started
     * @param unfinished the orders that had not reached all keys by then
     * @param at when that was
     */
    private record Saved(boolean news, Set<String> unfinished, long at) {
        Saved and(Saved other) {
            Set<String> both = new HashSet<>(unfinished);
            both.addAll(other.unfinished);
            return new Saved(news || other.news, both, Math.min(at, other.at));
        }
    }

    private record Running(OrderProgress covers, Saved before, FullCompaction compaction) {}

    StateCompactor(Submission submission, int subtask, KeyedStateBackend<?> backend, StateInitializationContext state)
            throws Exception {
        this.submission = submission;
        this.subtask = subtask;
        this.backend = backend;
        pauseMillis = pause(submission.job()).toMillis();
        stored = state.getOperatorStateStore().getUnionListState(Uids.compaction());
        // State without an entry comes from a rebuild or an earlier release. Its files may hold anything, so it is
        // compacted.
        saved = StreamSupport.stream(stored.get().spliterator(), false)
                .map(json -> Documents.read(json, Saved.class))
                .reduce(Saved::and)
                .orElse(new Saved(state.isRestored(), Set.of(), 0));
    }

    public static Duration pause(Job job) {
        return Configuration.fromMap(job.flink()).get(PAUSE);
    }

    /** Makes a run in this process compact at its next barrier, if it has a reason to. */
    public static void hurry(long run) {
        HURRIED_RUNS.add(run);
    }

    void take(Order order) {
        if (order instanceof Erase || order instanceof Prune) {
            saved = new Saved(true, saved.unfinished, saved.at);
        }
        awaitsCommand |= order instanceof Erase erase && !erase.noted();
    }

    /** Comes ahead of each barrier. Returns the records for the commits topic. */
    List<OutputRecord> settle(OrderProgress progress) {
        List<OutputRecord> records = new ArrayList<>(0);
        long now = System.currentTimeMillis();
        if (awaitsCommand && !progress.sweeping()) {
            awaitsCommand = false;
            records.add(milestone(CommitRecords.CARRIED_OUT, progress, now));
        }
        if (running != null && running.compaction.isDone()) {
            running.compaction.close();
            records.add(milestone(CommitRecords.COMPACTED, running.covers, now));
            running = null;
        }
        boolean owes = saved.news || !progress.unfinished().containsAll(saved.unfinished);
        boolean due = now - saved.at >= pauseMillis || HURRIED_RUNS.contains(submission.id());
        if (owes && due && running == null && !progress.sweeping()) {
            running = new Running(progress, saved, new FullCompaction(backend));
            saved = new Saved(false, progress.unfinished(), now);
        }
        if (reportedDebt != (owes || running != null)) {
            reportedDebt = !reportedDebt;
            records.add(CommitRecords.of(
                    submission.job(), CommitRecords.DEBT + subtask, new CompactionDebt(submission.id(), reportedDebt)));
        }
        return records;
    }

    /** A compaction that is under way is still owed after a restore. */
    void snapshot() throws Exception {
        stored.update(List.of(Documents.write(running == null ? saved : saved.and(running.before))));
    }

    @Override
    public void close() {
        if (running != null) {
            running.compaction.close();
        }
    }

    private OutputRecord milestone(String kind, OrderProgress progress, long now) {
        return CommitRecords.of(submission.job(), kind + now + "/" + subtask, new Milestone(subtask, progress, now));
    }
}
