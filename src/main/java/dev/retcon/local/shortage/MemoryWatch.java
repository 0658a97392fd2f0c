package dev.retcon.local.shortage;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Ends a process that does little but collect garbage. On a heap that is slightly too small, Java goes on like that for
 * minutes or for good. Ending at once is safe, since every command must survive a kill.
 */
public final class MemoryWatch {
    public static final String MESSAGE = "Retcon ran out of memory. Give it more, as with RETCON_JAVA_OPTS=-Xmx8g."
            + " `preview` holds all changes in memory, and --format html all rows, so --key also helps there.";

    private static final Duration LOOK = Duration.ofSeconds(4);

    /** Starvation must be seen this often in a row, because one long collection or a laptop's sleep proves nothing. */
    private static final int STARVED_LOOKS = 3;

    private static final double STARVED_SHARE = 0.75;

    private MemoryWatch() {}

    /** Watches for the rest of the process's life. */
    public static void start(Consumer<String> lastWords) {
        Thread watch = new Thread(
                () -> {
                    awaitStarvation();
                    try {
                        lastWords.accept(MESSAGE);
                    } finally {
                        Runtime.getRuntime().halt(1);
                    }
                },
                "retcon-memory-watch");
        watch.setDaemon(true);
        watch.start();
    }

    private static void awaitStarvation() {
        // A short command is over before it would pay for loading the management classes.
        LockSupport.parkNanos(LOOK.toNanos() / 4);
        // Collectors that work beside the program report that time too, under these names.
        GarbageCollectorMXBean[] pausing = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(collector -> !collector.getName().matches(".*(Cycles|Concurrent).*"))
                .toArray(GarbageCollectorMXBean[]::new);
        for (int starved = 0; starved < STARVED_LOOKS; ) {
            long start = System.nanoTime();
            long before = pausedNanos(pausing);
            LockSupport.parkNanos(LOOK.toNanos());
            double share = (double) (pausedNanos(pausing) - before) / (System.nanoTime() - start);
            starved = share > STARVED_SHARE && isHalfFull() ? starved + 1 : 0;
        }
    }

    /** Allocates nothing, as there may be no room. */
    private static long pausedNanos(GarbageCollectorMXBean[] collectors) {
        long millis = 0;
        for (GarbageCollectorMXBean collector : collectors) {
            millis += collector.getCollectionTime();
        }
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }

    private static boolean isHalfFull() {
        Runtime heap = Runtime.getRuntime();
        return heap.totalMemory() - heap.freeMemory() > heap.maxMemory() / 2;
    }
}
