package dev.retcon.bench.launch;

import dev.retcon.bench.report.Run;
import java.time.Duration;
import java.util.function.LongConsumer;

/** A contender's job once all of it is up, with its source held at the {@link SourceGate}. */
public interface RunningJob extends AutoCloseable {
    Duration NO_LIMIT = Duration.ofDays(1);

    /** Far more than any step should take. It turns a hang into a failure. */
    Duration PATIENCE = Duration.ofMinutes(5);

    long POLL_MILLIS = 10;

    /** Collects the garbage of the start, and lets the source read. */
    void open() throws Exception;

    void awaitFirstRecord() throws Exception;

    /** How many records the source has read. It throws if the job has failed. */
    long read() throws Exception;

    /** Asks for a commit of all that has been read, and tells whether that was done in time. */
    boolean commitWithin(Duration limit) throws Exception;

    /** Ends the job, and describes the state that it leaves behind. */
    Run.State stop() throws Exception;

    /** Returns once the source has read so many records, or at the deadline, and tells how many it has read. */
    default long awaitRead(long events, long deadlineNanos, LongConsumer watcher) throws Exception {
        long known = 0;
        long lastProgress = System.nanoTime();
        while (known < events && System.nanoTime() - deadlineNanos < 0) {
            Thread.sleep(POLL_MILLIS);
            long now = read();
            if (now > known) {
                known = now;
                lastProgress = System.nanoTime();
                watcher.accept(known);
            } else if (System.nanoTime() - lastProgress > PATIENCE.toNanos()) {
                throw new IllegalStateException("The source has stopped at " + known + " of " + events + " records");
            }
        }
        return known;
    }
}
