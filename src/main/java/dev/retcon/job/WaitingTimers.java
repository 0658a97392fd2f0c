package dev.retcon.job;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.job.progress.WaitingChanges;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.KeyedPageStore;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.streaming.api.TimerService;
import org.jspecify.annotations.Nullable;

/**
 * Sets a timer for each change that waits, and counts them for {@code status} and {@code run --once}. It stores nothing.
 * At each start it goes through the keys that have such changes, so both are right after a rescale or a rebuild, and for a
 * table that was out of the job file while its timers fired.
 */
final class WaitingTimers implements Serializable {
    private static final long serialVersionUID = 1L;
    /** Bounds the heap. Once these have passed, the keys are gone through again. */
    private static final int MOST_TIMES = 50_000;

    private final Submission submission;
    /** Null until the keys have been gone through. */
    private transient @Nullable Map<String, Tally> tables;

    private transient @Nullable WaitingChanges reported;

    private static final class Tally {
        /** How many are due at each time before the horizon. */
        private final NavigableMap<Long, Integer> soonest = new TreeMap<>();

        private long horizon = Long.MAX_VALUE;
        private long changes;

        void add(long due, int more) {
            changes += more;
            if (due < horizon) {
                soonest.merge(due, more, Integer::sum);
                soonest.remove(due, 0);
            }
            if (soonest.size() > MOST_TIMES) {
                horizon = soonest.pollLastEntry().getKey();
            }
        }

        boolean isUsedUp() {
            return soonest.isEmpty() && horizon < Long.MAX_VALUE;
        }
    }

    WaitingTimers(Submission submission) {
        this.submission = submission;
    }

    /** For the current key. A timer whose changes have gone is left to fire, and finds nothing. */
    void note(String table, long due, int more, TimerService timers) {
        if (more > 0) {
            timers.registerProcessingTimeTimer(due);
        }
        if (tables != null) {
            tables.computeIfAbsent(table, first -> new Tally()).add(due, more);
        }
    }

    /** Comes ahead of each barrier. Returns the record for the commits topic, if there is news. */
    @Nullable
    OutputRecord settle(KeyedStateBackend<String> state, PageStore store, TimerService timers, TaskInfo task) {
        if (tables == null || tables.values().stream().anyMatch(Tally::isUsedUp)) {
            tables = new HashMap<>();
            try (Stream<String> keys = KeyedPageStore.keysWithCalendar(state)) {
                keys.forEach(key -> {
                    String table = TableKey.parse(key).table();
                    if (submission.job().tables().stream()
                            .anyMatch(each -> each.name().equals(table))) {
                        state.setCurrentKey(key);
                        Waiting.in(store).forEach(waiting -> note(table, waiting.due(), 1, timers));
                    }
                });
            }
        }
        Map<String, WaitingChanges.Count> counts = new TreeMap<>();
        tables.forEach((table, tally) -> {
            if (tally.changes > 0) {
                counts.put(table, new WaitingChanges.Count(tally.changes, tally.soonest.firstKey()));
            }
        });
        WaitingChanges pending = new WaitingChanges(submission.id(), task.getNumberOfParallelSubtasks(), counts);
        if (pending.equals(reported)) {
            return null;
        }
        reported = pending;
        return CommitRecords.of(submission.job(), CommitRecords.waitingKey(task.getIndexOfThisSubtask()), pending);
    }
}
