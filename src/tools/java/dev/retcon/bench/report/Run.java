package dev.retcon.bench.report;

/**
 * One timed run.
 *
 * @param events how many the source read
 */
public record Run(Ending ending, long events, double seconds, State state) {
    /** How a run ended. */
    public enum Ending {
        FINISHED,
        /** Its events count although their rows are not committed yet, so the rate is an upper bound. */
        CUT_OFF,
        /** It finished with wrong output, and has no figure. */
        WRONG
    }

    /**
     * The run's last checkpoint.
     *
     * @param bytes of all its files, not only the new ones
     * @param memoryBytes what RocksDB had to work with
     * @param slowestSeconds how long the slowest of all its checkpoints took
     */
    public record State(String checkpoint, long bytes, long memoryBytes, double slowestSeconds) {}

    public double rate() {
        return events / seconds;
    }

    public Run wrong() {
        return new Run(Ending.WRONG, events, seconds, state);
    }

    @Override
    public String toString() {
        return switch (ending) {
            case FINISHED -> Report.text("%,.0f events/s (%.1f s)", rate(), seconds);
            case CUT_OFF -> Report.text("%,.0f events/s (cut off after %.0f s at %,d events)", rate(), seconds, events);
            case WRONG -> "wrong output, no figure";
        };
    }
}
