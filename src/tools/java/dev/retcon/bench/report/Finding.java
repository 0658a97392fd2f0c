package dev.retcon.bench.report;

/**
 * One line of the table of other measurements.
 *
 * @param verdict what is demanded and whether it was met; empty where the figure is only reported
 */
public record Finding(String subject, String figure, String verdict) {
    private static final String WRONG = "wrong output, no figure";

    public static Finding reported(String subject, String figure) {
        return new Finding(subject, figure, "");
    }

    public static Finding judged(String subject, String figure, String must, boolean met) {
        return new Finding(subject, figure, must + (met ? ": met" : ": MISSED"));
    }

    public static Finding wrong(String subject) {
        return reported(subject, WRONG);
    }

    boolean isWrong() {
        return figure.equals(WRONG);
    }
}
