package dev.retcon.bench.commands;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** What one process took. */
record Cost(double seconds, double processorSeconds, double peakMegabytes) {
    static Cost median(List<Cost> turns) {
        return new Cost(
                median(turns, Cost::seconds),
                median(turns, Cost::processorSeconds),
                median(turns, Cost::peakMegabytes));
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.1f s, %.1f s, %,.0f MB", seconds, processorSeconds, peakMegabytes);
    }

    private static double median(List<Cost> turns, ToDoubleFunction<Cost> figure) {
        double[] sorted = turns.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
