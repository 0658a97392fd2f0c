package dev.retcon.job.progress;

/**
 * What a run has committed, or one subtask's part of that.
 *
 * @param run when the run started, in epoch milliseconds
 * @param updated when it last counted something, in epoch milliseconds
 * @param read input records, once for each input that reads them
 * @param skipped events that were not meant for their table
 * @param written records of the output topics
 * @param local whether it is known to have kept its state in a state folder
 * @param cutShort whether it was a {@code run --once} that a signal stopped before it had read all
 */
public record RunCounts(
        long run, long updated, long read, long skipped, long rejected, long written, boolean local, boolean cutShort) {
    public RunCounts(long run, long updated, long read, long skipped, long rejected, long written) {
        this(run, updated, read, skipped, rejected, written, false, false);
    }

    RunCounts plus(RunCounts other) {
        return new RunCounts(
                run,
                Math.max(updated, other.updated),
                read + other.read,
                skipped + other.skipped,
                rejected + other.rejected,
                written + other.written,
                local || other.local,
                cutShort || other.cutShort);
    }
}
