package dev.retcon.bench.extra;

import dev.retcon.bench.report.Report;

/**
 * How far the search for the highest rate that a job sustains has come. It takes one small step from its first guess, then
 * doubles or halves the rate until one has held and one has failed, and then tries between the two.
 *
 * @param held the highest rate that held, or zero
 * @param failed the lowest rate that failed, or infinity
 */
record RateSearch(double held, double failed) {
    static final RateSearch START = new RateSearch(0, Double.POSITIVE_INFINITY);

    private static final double FIRST_STEP = 1.2;
    private static final double CLOSE_ENOUGH = 1.1;

    boolean isDone() {
        return failed <= held * CLOSE_ENOUGH;
    }

    double next(double firstGuess) {
        if (Double.isInfinite(failed)) {
            return held == 0 ? firstGuess : held * step(held, firstGuess);
        }
        return held == 0 ? failed / step(failed, firstGuess) : Math.sqrt(held * failed);
    }

    RateSearch after(double rate, boolean hasHeld) {
        return hasHeld ? new RateSearch(rate, failed) : new RateSearch(held, rate);
    }

    private static double step(double from, double firstGuess) {
        return from == firstGuess ? FIRST_STEP : 2;
    }

    @Override
    public String toString() {
        return (held == 0 ? "no rate held" : Report.text("%,.0f events/s held", held))
                + (Double.isInfinite(failed) ? " and none failed" : Report.text(" and %,.0f failed", failed));
    }
}
