package dev.retcon.mend.purge;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Tells how far a long purge is, and ends it when its user asks for that. */
public final class PurgeProgress {
    private static final Duration PAUSE = Duration.ofSeconds(10);
    private static final int RECORDS_BETWEEN_LOOKS = 1_000;

    private final Consumer<String> lines;
    private final BooleanSupplier stopped;
    private long nextLine = System.nanoTime() + PAUSE.toNanos();
    private long searched;
    private long changed;

    public PurgeProgress(Consumer<String> lines, BooleanSupplier stopped) {
        this.lines = lines;
        this.stopped = stopped;
    }

    void searched(String topic) {
        if (++searched % RECORDS_BETWEEN_LOOKS == 0) {
            look(String.format(Locale.ROOT, "Purging: %,d records searched so far, now in %s.", searched, topic));
        }
    }

    void changed(long ofAll) {
        if (++changed % RECORDS_BETWEEN_LOOKS == 0) {
            look(String.format(Locale.ROOT, "Purging: %,d of %,d records rewritten.", changed, ofAll));
        }
    }

    private void look(String line) {
        if (stopped.getAsBoolean()) {
            throw new CancellationException();
        }
        if (System.nanoTime() - nextLine > 0) {
            nextLine = System.nanoTime() + PAUSE.toNanos();
            lines.accept(line);
        }
    }
}
