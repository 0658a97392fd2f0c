package dev.retcon.bench;

import dev.retcon.bench.report.Chart;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The entry point. Figures go to standard output, ending with one line of JSON, and progress to standard error. */
@Command(
        name = "bin/bench",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Measures Retcon against Flink SQL, Kafka Streams and a job that only copies records.",
        footer = "%nFiles are relative to the checkout. The exit code is 1 if a run failed or its output was wrong.")
public final class Bench implements Callable<Integer> {
    @Mixin
    private Options options = new Options();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    private boolean help;

    @Spec
    private CommandSpec spec;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        checkOptions();
        Report report = new Report(options);
        try (Rig rig = new Rig(options)) {
            Race race = new Race(rig);
            for (Workload workload : options.workloads()) {
                report.add(workload, race.run(workload));
            }
            for (Extra extra : options.extras()) {
                report.add(extra.measure(rig, race));
            }
        } finally {
            // What was measured before a failure took minutes, and still holds.
            System.out.print(report.markdown());
        }
        Path chart = options.chart();
        if (chart != null) {
            Files.writeString(chart, Chart.svg(report.results()));
        }
        System.out.println(report.json());
        return report.hasWrongOutput() ? 1 : 0;
    }

    private void checkOptions() {
        if (options.runs(Contender.FLINK_SQL) < 1
                || !(options.scale() > 0)
                || options.cutOff().toSeconds() < 1) {
            throw new ParameterException(
                    spec.commandLine(), "--runs, --peer-runs, --scale and --cut-off must be above zero.");
        }
        if (options.probes() < 1
                || options.probeTime().toSeconds() < 1
                || !options.steadyAt().stream().allMatch(share -> share > 0)) {
            throw new ParameterException(
                    spec.commandLine(), "--probes, --probe-time and --steady-at must be above zero.");
        }
        Path release = options.release();
        if (release == null ? options.names(Contender.RELEASE) : !Files.exists(release.resolve("lib/retcon.jar"))) {
            throw new ParameterException(
                    spec.commandLine(), "--release must name an unpacked tarball, which has lib/retcon.jar.");
        }
        if (options.names(Contender.FIRST_RUN) && !options.names(Contender.RETCON)) {
            throw new ParameterException(
                    spec.commandLine(), "first_run is compared with retcon. Add that to --contenders.");
        }
        for (Path file : new Path[] {options.jfr(), options.chart()}) {
            if (file != null && !Files.isDirectory(file.toAbsolutePath().getParent())) {
                throw new ParameterException(spec.commandLine(), "The folder of " + file + " does not exist.");
            }
        }
    }
}
