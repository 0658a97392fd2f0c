package dev.retcon.bench.extra;

import dev.retcon.bench.Contender;
import dev.retcon.bench.InputTopic;
import dev.retcon.bench.Profile;
import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.Trial;
import dev.retcon.bench.launch.Flink;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Run;
import dev.retcon.bench.workload.Workload;
import dev.retcon.config.Job;
import dev.retcon.mend.rebuild.Rebuild;
import dev.retcon.mend.repair.Overlap;
import java.nio.file.Path;

/** A rebuild of {@code wide} under an unchanged job file, against the run that made its state. It must find no difference. */
public final class Rebuilding {
    private Rebuilding() {}

    public static Finding measure(Rig rig) throws Exception {
        String subject = "`rebuild` of `wide`, with the comparison of both outputs";
        try (InputTopic input = new InputTopic(rig, Workload.WIDE, rig.options().scale());
                Trial trial = new Trial(rig, Contender.RETCON, input, Setup.STANDARD)) {
            input.sendMeasured();
            Run run = trial.run(Profile.NONE, read -> {});
            Job job = trial.job();
            var report = new dev.retcon.mend.repair.Report(
                    dev.retcon.mend.repair.Report.Format.TEXT, result -> {}, message -> Rig.progress("%s", message));
            long start = System.nanoTime();
            try (Flink flink = new Flink(job);
                    Rebuild rebuild = new Rebuild(
                            flink::batchEnvironment,
                            job,
                            job.tables(),
                            run.state().checkpoint(),
                            job.stateDir(),
                            report)) {
                rig.profile().of(() -> {
                    rebuild.list(Overlap.with(job, run.state().checkpoint(), () -> false), Path.of(job.stateDir()));
                    return report;
                });
            }
            double rate = input.sent() / ((System.nanoTime() - start) / 1e9);
            return run.ending() == Run.Ending.WRONG || report.foundDifferences()
                    ? Finding.wrong(subject)
                    : Finding.reported(
                            subject,
                            Report.text(
                                    "%,.0f records/s against %,.0f for the run: %.2f",
                                    rate, run.rate(), rate / run.rate()));
        }
    }
}
