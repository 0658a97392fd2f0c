package dev.retcon.local;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jline.utils.Signals;

/**
 * A request to stop: Ctrl-C, SIGTERM or an interrupt. A second signal ends the process at once.
 *
 * <p>A shutdown hook would not do. Flink's own hooks would run beside it and delete the working files that the last
 * checkpoint is made of, and the exit code could not be chosen.
 */
public final class StopSignal implements AutoCloseable {
    /** The numbers are the same on every POSIX system. */
    private static final Map<String, Integer> SIGNALS = Map.of("INT", 2, "TERM", 15);

    private volatile int signal = 2;
    private final CountDownLatch requested = new CountDownLatch(1);
    private final Map<String, Object> replaced = new HashMap<>();

    private StopSignal() {}

    /** Takes the signals over until {@link #close}. */
    public static StopSignal listen() {
        StopSignal stop = new StopSignal();
        synchronized (stop) {
            SIGNALS.forEach(
                    (name, number) -> stop.replaced.put(name, Signals.register(name, () -> stop.request(number))));
        }
        return stop;
    }

    public boolean isRequested() {
        return await(Duration.ZERO);
    }

    /** The number of the signal that asked. An interrupt counts as Ctrl-C. */
    public int signal() {
        return signal;
    }

    /** Waits for the request for at most this long, and tells whether it has come. */
    public boolean await(Duration time) {
        try {
            return requested.await(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            // The interrupt flag is not set again, because it would break the blocking calls of a clean stop.
            requested.countDown();
            return true;
        }
    }

    @Override
    public synchronized void close() {
        replaced.forEach(Signals::unregister);
        replaced.clear();
    }

    private void request(int number) {
        signal = number;
        requested.countDown();
        close();
    }
}
