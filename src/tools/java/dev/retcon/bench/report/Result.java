package dev.retcon.bench.report;

import java.util.List;

/**
 * A contender's turns on one workload.
 *
 * @param notes what a reader must know to judge the figure
 */
public record Result(List<Run> runs, List<String> notes) {
    boolean has(Run.Ending ending) {
        return runs.stream().anyMatch(run -> run.ending() == ending);
    }

    /** One wrong run spoils them all. */
    public boolean hasFigure() {
        return !has(Run.Ending.WRONG);
    }

    double slowestCheckpointSeconds() {
        return runs.stream()
                .mapToDouble(run -> run.state().slowestSeconds())
                .max()
                .orElseThrow();
    }

    public double median() {
        double[] rates = rates();
        return (rates[(rates.length - 1) / 2] + rates[rates.length / 2]) / 2;
    }

    double lowest() {
        return rates()[0];
    }

    double highest() {
        return rates()[runs.size() - 1];
    }

    private double[] rates() {
        return runs.stream().mapToDouble(Run::rate).sorted().toArray();
    }
}
