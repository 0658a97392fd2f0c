package dev.retcon.chaos;

import dev.retcon.cluster.KillableBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The main class of {@code bin/chaos}. */
@Command(
        name = "bin/chaos",
        description = "Kills, pauses and rescales real processes under load, checks each output record as it comes,"
                + " and at the end compares the tables with a model's and with what repair derives.")
public final class Chaos implements Callable<Integer> {
    @Option(names = "--seed", required = true, paramLabel = "N", description = "Picks the events and the faults.")
    private long seed;

    @Option(
            names = "--faults",
            paramLabel = "N",
            defaultValue = "7",
            description = "How many. The default, ${DEFAULT-VALUE}, covers every kind.")
    private int faults;

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    private boolean help;

    @Spec
    private CommandSpec spec;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Chaos()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        if (faults < 1) {
            throw new ParameterException(spec.commandLine(), "--faults must be at least 1");
        }
        Random random = new Random(seed);
        Plan plan = Plan.draw(faults, random);
        Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "chaos-" + seed + "-");
        System.err.println("Logs and state are in " + folder + ", and stay there if the round fails.");
        List<String> results = new ArrayList<>();
        try (KillableBroker broker = new KillableBroker(folder)) {
            if (!plan.onCluster().isEmpty()) {
                results.add(new Stage("cluster", broker, random).play(folder, OnCluster::new, plan.onCluster()));
            }
            if (!plan.onLocalRun().isEmpty()) {
                results.add(new Stage("local", broker, random).play(folder, LocalRun::new, plan.onLocalRun()));
            }
        } catch (AssertionError e) {
            System.out.println("Seed " + seed + " failed. " + e.getMessage());
            return 1;
        }
        FileUtils.deleteDirectory(folder.toFile());
        for (Fault fault : Fault.values()) {
            int count =
                    Collections.frequency(plan.onCluster(), fault) + Collections.frequency(plan.onLocalRun(), fault);
            System.out.printf("%4d  %s%n", count, fault);
        }
        results.forEach(System.out::println);
        System.out.println("Seed " + seed + " passed, with " + faults + " faults.");
        return 0;
    }
}
