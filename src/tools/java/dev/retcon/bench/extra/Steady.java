package dev.retcon.bench.extra;

import static dev.retcon.bench.Contender.FLINK_SQL;
import static dev.retcon.bench.Contender.PASS_THROUGH;
import static dev.retcon.bench.Contender.RETCON;

import dev.retcon.bench.Contender;
import dev.retcon.bench.InputTopic;
import dev.retcon.bench.Options;
import dev.retcon.bench.Race;
import dev.retcon.bench.Rig;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Result;
import dev.retcon.bench.report.Run;
import dev.retcon.bench.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The highest steady rates at which 99% of changes are readable within {@code target_lag}.
 *
 * <p>A probe sends a workload's first events to a new job at a fixed rate. If the workload would run out too soon, it
 * gets more keys. The rate has held if its {@link Lag} is short enough and the output passes the check. A job that
 * falls behind by a few percent can still pass a probe of a minute.
 *
 * <p>Flink SQL takes part if the command line names it. At a lower rate the histories of {@code deep} stay shorter,
 * which favours it.
 */
public final class Steady {
    private static final Duration USUAL = Duration.ofSeconds(10);
    private static final Duration TIGHT = Duration.ofSeconds(2);
    private static final Workload.Target WIDE_AT_USUAL = new Workload.Target(0.4, 0.6);
    private static final Workload.Target WIDE_AT_TIGHT = new Workload.Target(0.25, 0.4);
    private static final Workload.Target CRM_AT_USUAL = new Workload.Target(0.5, 0.7);
    private static final int TIMES_FLINK_SQL = 5;

    /** The share of pass-through's top rate at which a search without a target starts. */
    private static final double FIRST_GUESS = 0.3;

    private final Rig rig;
    private final Race race;
    private final List<Finding> findings = new ArrayList<>();

    private Steady(Rig rig, Race race) {
        this.rig = rig;
        this.race = race;
    }

    public static List<Finding> measure(Rig rig, Race race) throws Exception {
        Steady steady = new Steady(rig, race);
        Options options = rig.options();
        boolean withSql = options.names(FLINK_SQL);
        if (options.allows(Workload.WIDE)) {
            double wide = steady.ofPassThrough(Workload.WIDE, USUAL, WIDE_AT_USUAL);
            steady.ofPassThrough(Workload.WIDE, TIGHT, WIDE_AT_TIGHT);
            if (withSql) {
                steady.timesFlinkSql(Workload.WIDE, wide);
            }
        }
        if (options.allows(Workload.DEEP) && withSql) {
            steady.timesFlinkSql(Workload.DEEP, steady.ofPassThrough(Workload.DEEP, USUAL, null));
        }
        if (options.allows(Workload.CRM)) {
            steady.ofPassThrough(Workload.CRM, USUAL, CRM_AT_USUAL);
        }
        return steady.findings;
    }

    /** Returns Retcon's rate, or zero if it has none. The first probe is at the must, so no rounding decides that. */
    private double ofPassThrough(Workload workload, Duration lag, Workload.@Nullable Target target) throws Exception {
        String subject = Report.text("Steady rate on `%s` within `target_lag: %ds`", workload, lag.toSeconds());
        Result top = race.baseline(workload, PASS_THROUGH).result();
        double first = top.median() * (target == null ? FIRST_GUESS : target.must());
        RateSearch found = null;
        if (top.hasFigure()) {
            found = rig.options().steadyAt().isEmpty()
                    ? search(RETCON, workload, lag, first)
                    : probeShares(workload, lag, top.median());
        }
        if (found == null) {
            findings.add(Finding.wrong(subject));
            return 0;
        }
        String figure =
                Report.text("%s: %.2f of pass-through's %,.0f", found, found.held() / top.median(), top.median());
        findings.add(
                target == null
                        ? Finding.reported(subject, figure)
                        : Finding.judged(
                                subject,
                                figure,
                                "at least " + target.must() + " (aim " + target.aim() + ")",
                                found.held() >= first));
        return found.held();
    }

    /** Retcon is credited with a rate that held, and Flink SQL with one that failed. */
    private void timesFlinkSql(Workload workload, double retcon) throws Exception {
        String subject = Report.text("Flink SQL on `%s`, held to the same %d s", workload, USUAL.toSeconds());
        String must = "at least " + TIMES_FLINK_SQL + " times";
        if (retcon == 0) {
            findings.add(Finding.judged(subject, "not run, since Retcon has no rate", must, false));
            return;
        }
        double first = retcon / TIMES_FLINK_SQL;
        RateSearch found = search(FLINK_SQL, workload, USUAL, first);
        if (found == null) {
            findings.add(Finding.wrong(subject));
            return;
        }
        String ratio = Double.isInfinite(found.failed())
                ? ""
                : Report.text(": Retcon sustains at least %.1f times as much", retcon / found.failed());
        findings.add(Finding.judged(subject, found + ratio, must, found.failed() <= first));
    }

    /** Null if a probe wrote wrong output. */
    private @Nullable RateSearch search(Contender contender, Workload workload, Duration lag, double first)
            throws Exception {
        int probes = rig.options().probes();
        RateSearch search = RateSearch.START;
        for (int probe = 0; probe < probes && !search.isDone(); probe++) {
            double rate = search.next(first);
            Lag.Lags lags = probe(contender, workload, lag, rate);
            if (lags.ending() == Run.Ending.WRONG) {
                return null;
            }
            // A first failure is tried again, since the JVM was still compiling, which a job that runs for days has
            // behind it.
            if (probe > 0 || probes == 1 || lags.areWithin(lag)) {
                search = search.after(rate, lags.areWithin(lag));
            }
        }
        return search;
    }

    /** Takes the shares from the lowest up, until one fails. Null if a probe wrote wrong output. */
    private @Nullable RateSearch probeShares(Workload workload, Duration lag, double topRate) throws Exception {
        RateSearch found = RateSearch.START;
        for (double share : new TreeSet<>(rig.options().steadyAt())) {
            Lag.Lags lags = probe(RETCON, workload, lag, topRate * share);
            if (lags.ending() == Run.Ending.WRONG) {
                return null;
            }
            found = found.after(topRate * share, lags.areWithin(lag));
            if (!lags.areWithin(lag)) {
                break;
            }
        }
        return found;
    }

    private Lag.Lags probe(Contender contender, Workload workload, Duration lag, double rate) throws Exception {
        race.warmUp(workload.shape(), List.of(contender));
        int events = (int) Math.ceil(rate * rig.options().probeTime().toSeconds());
        try (InputTopic input =
                new InputTopic(rig, workload, Math.max(rig.options().scale(), workload.scaleFor(events)))) {
            input.writeFirst(events);
            Lag.Lags lags = Lag.of(rig, contender, input, rate, lag, lag.multipliedBy(2));
            Rig.progress(
                    "%s: %s at %,.0f events/s, held to %d s: %s", workload, contender, rate, lag.toSeconds(), lags);
            return lags;
        }
    }
}
