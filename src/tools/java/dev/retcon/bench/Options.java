package dev.retcon.bench;

import dev.retcon.bench.workload.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to measure, and how much of it. */
public final class Options {
    @Option(names = "--quick", description = "A quarter of the size, once, with a cut-off of 30 s.")
    private boolean quick;

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Of ${COMPLETION-CANDIDATES}. Default: all, or none if --also is given."
                    + " It also narrows --also steady.")
    private @Nullable List<Workload> workloads;

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
    private @Nullable List<Contender> contenders;

    @Option(names = "--release", paramLabel = "FOLDER", description = "An unpacked tarball, whose job takes turns too.")
    private @Nullable Path release;

    @Option(names = "--also", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private @Nullable List<Extra> extras;

    @Option(names = "--runs", paramLabel = "N", description = "Turns for each contender. Default: 3.")
    private @Nullable Integer runs;

    @Option(names = "--peer-runs", paramLabel = "N", description = "Fewer turns for Flink SQL and Kafka Streams.")
    private @Nullable Integer peerRuns;

    @Option(names = "--scale", paramLabel = "FACTOR", description = "Of each workload's events and keys. Default: 1.")
    private @Nullable Double scale;

    @Option(
            names = "--cut-off",
            paramLabel = "SECONDS",
            description = "Ends a run of Flink SQL or Kafka Streams; a preload gets twice as long. Default: 120.")
    private @Nullable Integer cutOff;

    @Option(
            names = "--lag-rate",
            paramLabel = "N",
            description = "Measures the lag on wide alone, at so many events per second. Default: half the top rate.")
    private @Nullable Double lagRate;

    @Option(
            names = "--probes",
            paramLabel = "N",
            description = "The most rates that a search for a steady rate tries. Default: 10.")
    private int probes = 10;

    @Option(
            names = "--steady-at",
            split = ",",
            paramLabel = "SHARE",
            description = "In place of a search, one probe at each of these shares of pass-through's top rate.")
    private List<Double> steadyAt = new ArrayList<>();

    @Option(
            names = "--probe-time",
            paramLabel = "SECONDS",
            description = "How long each of them is kept up. Default: 60.")
    private int probeSeconds = 60;

    @Option(names = "--no-check", description = "Do not compare the output with DuckDB's.")
    private boolean noCheck;

    @Option(names = "--flink", paramLabel = "KEY=VALUE", description = "A Flink option for all contenders.")
    private Map<String, String> flink = new LinkedHashMap<>();

    @Option(names = "--jfr", paramLabel = "FILE", description = "Write a profile of the measured runs.")
    private @Nullable Path jfr;

    @Option(names = "--chart", paramLabel = "FILE", description = "Write the rates as an SVG chart.")
    private @Nullable Path chart;

    List<Workload> workloads() {
        return distinct(workloads, extras == null ? List.of(Workload.values()) : List.of());
    }

    /** Whether the steady rates of a workload are wanted, which take long. */
    public boolean allows(Workload workload) {
        return workloads == null || workloads.contains(workload);
    }

    public List<Contender> contenders() {
        return Stream.of(Contender.values())
                .filter(contender -> contender == Contender.RELEASE
                        ? release != null
                        : contenders == null || contenders.contains(contender))
                .toList();
    }

    /** Whether the command line lists this contender. */
    public boolean names(Contender contender) {
        return contenders != null && contenders.contains(contender);
    }

    @Nullable
    public Path release() {
        return release;
    }

    List<Extra> extras() {
        return distinct(extras, List.of());
    }

    public int runs() {
        return Objects.requireNonNullElse(runs, quick ? 1 : 3);
    }

    public int runs(Contender contender) {
        if (contender == Contender.FIRST_RUN) {
            return 1;
        }
        return contender.isPeer() && peerRuns != null ? Math.min(peerRuns, runs()) : runs();
    }

    public double scale() {
        return Objects.requireNonNullElse(scale, quick ? 0.25 : 1);
    }

    public Duration cutOff() {
        return Duration.ofSeconds(Objects.requireNonNullElse(cutOff, quick ? 30 : 120));
    }

    @Nullable
    public Double lagRate() {
        return lagRate;
    }

    public int probes() {
        return probes;
    }

    public List<Double> steadyAt() {
        return steadyAt;
    }

    public Duration probeTime() {
        return Duration.ofSeconds(probeSeconds);
    }

    public boolean check() {
        return !noCheck;
    }

    public Map<String, String> flink() {
        return flink;
    }

    @Nullable
    Path jfr() {
        return jfr;
    }

    @Nullable
    Path chart() {
        return chart;
    }

    private static <T> List<T> distinct(@Nullable List<T> chosen, List<T> otherwise) {
        return chosen == null ? otherwise : chosen.stream().distinct().toList();
    }
}
