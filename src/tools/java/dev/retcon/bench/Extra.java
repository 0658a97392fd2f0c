package dev.retcon.bench;

import dev.retcon.bench.commands.Commands;
import dev.retcon.bench.extra.AvroRace;
import dev.retcon.bench.extra.Depth;
import dev.retcon.bench.extra.EditLag;
import dev.retcon.bench.extra.Horizons;
import dev.retcon.bench.extra.Lag;
import dev.retcon.bench.extra.OldUndos;
import dev.retcon.bench.extra.Rebuilding;
import dev.retcon.bench.extra.Steady;
import dev.retcon.bench.extra.Subtasks;
import dev.retcon.bench.extra.TenTimes;
import dev.retcon.bench.extra.WholeTable;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Run;
import dev.retcon.bench.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What is measured beside the workloads. */
enum Extra {
    DEPTH,
    TEN_TIMES,
    STATE,
    LAG,
    STEADY,
    SUBTASKS,
    UNDOS,
    THREE_OUTPUTS,
    AVRO,
    DUCKDB,
    REBUILD,
    EXTRACT,
    NIGHTS,
    HORIZON,
    PRUNE,
    EDIT,
    SYNC,
    ICEBERG,
    COMMANDS;

    private static final double LARGEST_STATE_SHARE = 0.8;

    List<Finding> measure(Rig rig, Race race) throws Exception {
        return switch (this) {
            case DEPTH -> Depth.measure(rig);
            case TEN_TIMES -> TenTimes.measure(rig, race);
            case STATE -> List.of(stateSize(race.baseline(Workload.WIDE, Contender.RETCON)));
            case LAG -> Lag.measure(rig, race);
            case STEADY -> Steady.measure(rig, race);
            case SUBTASKS -> Subtasks.measure(rig, race);
            case UNDOS -> List.of(OldUndos.measure(rig, race));
            case THREE_OUTPUTS -> List.of(threeOutputs(rig, race));
            case AVRO -> List.of(AvroRace.measure(rig));
            case REBUILD -> List.of(Rebuilding.measure(rig));
            case EXTRACT -> WholeTable.measure(rig);
            case NIGHTS -> List.of(WholeTable.month(rig));
            case HORIZON -> Horizons.growth(rig);
            case PRUNE -> List.of(Horizons.rate(rig));
            case EDIT -> List.of(EditLag.measure(rig));
            case DUCKDB -> recompute(rig);
            case SYNC -> List.of(FirstSync.measure(rig));
            case ICEBERG -> IcebergSync.measure(rig);
            case COMMANDS ->
                new Commands(rig.folder(), rig.options().runs(), line -> Rig.progress("%s", line))
                        .measure(rig.options().scale(), rig.options().release()).stream()
                                .map(line -> new Finding(line.subject(), line.figure(), line.verdict()))
                                .toList();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Finding stateSize(Race.Baseline wide) {
        String subject = "Checkpointed state after `wide`";
        if (!wide.result().hasFigure()) {
            return Finding.wrong(subject);
        }
        long bytes = wide.result().runs().stream()
                .mapToLong(run -> run.state().bytes())
                .max()
                .orElseThrow();
        double share = (double) bytes / wide.jsonBytes();
        return Finding.judged(
                subject,
                Report.text("%,.1f MB for %,.1f MB of JSON: %.2f", bytes / 1e6, wide.jsonBytes() / 1e6, share),
                "at most " + LARGEST_STATE_SHARE,
                share <= LARGEST_STATE_SHARE);
    }

    private static Finding threeOutputs(Rig rig, Race race) throws Exception {
        String subject = "`wide` with the default three outputs, once";
        try (InputTopic input = new InputTopic(rig, Workload.WIDE, rig.options().scale())) {
            input.sendMeasured();
            Run run = race.once(Contender.RETCON, input, new Setup(null, true), read -> {});
            return run.ending() == Run.Ending.WRONG
                    ? Finding.wrong(subject)
                    : Finding.reported(subject, run.toString());
        }
    }

    private static List<Finding> recompute(Rig rig) throws Exception {
        List<Finding> findings = new ArrayList<>();
        for (Workload workload : List.of(Workload.WIDE, Workload.DEEP)) {
            try (InputTopic input = new InputTopic(rig, workload, rig.options().scale())) {
                input.sendMeasured();
                long start = System.nanoTime();
                rig.reference().recompute(input.file());
                double seconds = (System.nanoTime() - start) / 1e9;
                findings.add(Finding.reported(
                        "DuckDB recomputes `" + workload + "`, from a JSON file to Parquet files",
                        Report.text("%,.0f events/s (%.1f s)", input.sent() / seconds, seconds)));
            }
        }
        return findings;
    }
}
