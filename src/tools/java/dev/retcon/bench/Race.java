package dev.retcon.bench;

import static dev.retcon.bench.Contender.FIRST_RUN;
import static dev.retcon.bench.Contender.FLINK_SQL;
import static dev.retcon.bench.Contender.KAFKA_STREAMS;
import static dev.retcon.bench.Contender.PASS_THROUGH;
import static dev.retcon.bench.Contender.RELEASE;
import static dev.retcon.bench.Contender.RETCON;

import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Result;
import dev.retcon.bench.report.Run;
import dev.retcon.bench.workload.Shape;
import dev.retcon.bench.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.apache.flink.util.IOUtils;

/** Warms the contenders up and takes them in turns, so that a slow spell of the machine falls on all of them. */
public final class Race {
    private static final double WARM_UP_SCALE = 0.1;

    /**
     * Flink SQL's one run is longer than all the others. It goes first, or it would undo what was compiled for them. The
     * release has a turn more than Retcon, because no other contender warms Flink up in its JVM.
     */
    private static final List<Contender> WARM_UP_TURNS = List.of(
            FLINK_SQL,
            PASS_THROUGH,
            RELEASE,
            RETCON,
            RELEASE,
            RETCON,
            RELEASE,
            PASS_THROUGH,
            RELEASE,
            RETCON,
            KAFKA_STREAMS,
            KAFKA_STREAMS,
            KAFKA_STREAMS);

    /** So little input would otherwise be one batch, and the code for keys that are in state would stay cold. */
    private static final Setup WARM_UP_SETUP = new Setup(Duration.ofSeconds(1), false);

    private final Rig rig;
    private final Options options;
    private final Map<Shape, Set<Contender>> warmByShape = new EnumMap<>(Shape.class);
    private final Map<Entrant, Baseline> baselines = new HashMap<>();

    private record Entrant(Workload workload, Contender contender) {}

    /** A contender on a workload, which several other measurements are compared with. */
    public record Baseline(Result result, long jsonBytes) {}

    Race(Rig rig) {
        this.rig = rig;
        this.options = rig.options();
    }

    Map<Contender, Result> run(Workload workload) throws Exception {
        return run(
                workload, options.contenders().stream().filter(workload::admits).toList(), options.runs());
    }

    /** The turns that a contender has had on a workload, or else one now. */
    public Baseline baseline(Workload workload, Contender contender) throws Exception {
        Entrant entrant = new Entrant(workload, contender);
        if (!baselines.containsKey(entrant)) {
            run(workload, List.of(contender), 1);
        }
        return baselines.get(entrant);
    }

    /** One measured run from no state. */
    public Run once(Contender contender, InputTopic input, Setup setup, LongConsumer watcher) throws Exception {
        warmUp(input.workload().shape(), List.of(contender));
        try (Trial trial = new Trial(rig, contender, input, setup)) {
            return announced(input, contender, trial.run(rig.profile(), watcher));
        }
    }

    /** This run is short enough for Flink SQL to finish, so it also shows that those which are cut off are right. */
    public void warmUp(Shape shape, List<Contender> contenders) throws Exception {
        Set<Contender> warm = warmByShape.computeIfAbsent(shape, first -> EnumSet.noneOf(Contender.class));
        if (contenders.stream().filter(WARM_UP_TURNS::contains).allMatch(warm::contains)) {
            return;
        }
        Workload workload = shape == Shape.ACCOUNT ? Workload.CRM : Workload.WIDE;
        try (InputTopic input = new InputTopic(rig, workload, Math.min(WARM_UP_SCALE, options.scale()))) {
            input.sendMeasured();
            for (Contender contender : WARM_UP_TURNS) {
                if (contenders.contains(contender) && !warm.contains(contender)) {
                    warmUp(contender, input);
                }
            }
        }
        warm.addAll(contenders);
    }

    private void warmUp(Contender contender, InputTopic input) throws Exception {
        try (Trial trial = new Trial(rig, contender, input, WARM_UP_SETUP)) {
            Run run = trial.warmUp();
            Rig.progress("warm-up: %s %s", contender, run);
            if (run.ending() == Run.Ending.WRONG) {
                throw new IllegalStateException(contender + " wrote wrong output in the warm-up");
            }
        }
    }

    private Map<Contender, Result> run(Workload workload, List<Contender> contenders, int turns) throws Exception {
        warmUp(workload.shape(), contenders);
        Map<Contender, Result> results = new EnumMap<>(Contender.class);
        contenders.forEach(contender -> results.put(contender, new Result(new ArrayList<>(), new ArrayList<>())));
        try (InputTopic input = new InputTopic(rig, workload, options.scale())) {
            if (input.sendPreload() > 0) {
                turnsFromPreloadedState(input, turns, results);
            } else {
                turnsFromNothing(input, turns, results);
            }
            results.forEach((contender, result) ->
                    baselines.put(new Entrant(workload, contender), new Baseline(result, input.jsonBytes())));
        }
        return results;
    }

    private void turnsFromNothing(InputTopic input, int turns, Map<Contender, Result> results) throws Exception {
        input.sendMeasured();
        for (int turn = 0; turn < turns; turn++) {
            for (Contender contender : results.keySet()) {
                if (turn < options.runs(contender)) {
                    results.get(contender).runs().add(once(contender, input, Setup.STANDARD, read -> {}));
                }
            }
        }
    }

    private void turnsFromPreloadedState(InputTopic input, int turns, Map<Contender, Result> results) throws Exception {
        Map<Contender, Trial> trials = new EnumMap<>(Contender.class);
        try {
            for (Contender contender : results.keySet()) {
                if (contender == FIRST_RUN) {
                    continue;
                }
                trials.put(contender, new Trial(rig, contender, input, Setup.STANDARD));
                if (!preload(contender, trials.get(contender), results.get(contender))) {
                    trials.remove(contender).close();
                }
            }
            input.sendMeasured();
            for (int turn = 0; turn < turns; turn++) {
                for (Contender contender : trials.keySet()) {
                    if (turn < options.runs(contender)) {
                        Run run = trials.get(contender).run(rig.profile(), read -> {});
                        results.get(contender).runs().add(announced(input, contender, run));
                    }
                }
            }
            if (results.containsKey(FIRST_RUN)) {
                results.get(FIRST_RUN)
                        .runs()
                        .add(announced(input, FIRST_RUN, trials.get(RETCON).firstRun()));
            }
        } finally {
            IOUtils.closeAll(trials.values());
        }
    }

    private static boolean preload(Contender contender, Trial trial, Result result) throws Exception {
        Run preload = trial.preload();
        Rig.progress("preload: %s %s", contender, preload);
        if (preload.ending() == Run.Ending.CUT_OFF) {
            result.runs().add(preload);
            result.notes()
                    .add("did not finish its preload, so its figure is that of the preload, where keys are new: "
                            + preload);
            return false;
        }
        if (contender != PASS_THROUGH) {
            long bytes = preload.state().bytes();
            long memory = preload.state().memoryBytes();
            result.notes()
                    .add(Report.text(
                            "started from %,d MiB of compressed state, %.1f times RocksDB's %,d MiB of memory",
                            bytes >> 20, (double) bytes / memory, memory >> 20));
        }
        return true;
    }

    private static Run announced(InputTopic input, Contender contender, Run run) {
        Rig.progress(
                "%s: %s %s, slowest checkpoint %.1f s, %,d MB of state",
                input.workload(),
                contender,
                run,
                run.state().slowestSeconds(),
                run.state().bytes() / 1_000_000);
        return run;
    }
}
