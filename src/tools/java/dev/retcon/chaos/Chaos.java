package dev.retcon.chaos;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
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
            description = "How many in all. By default, each kind once in each place.")
    private @Nullable Integer faults;

    @Option(
            names = "--on",
            split = ",",
            paramLabel = "PLACE",
            description = "Some of ${COMPLETION-CANDIDATES}. By default, all.")
    private List<Venue> venues = List.of(Venue.values());

    @Option(
            names = "--sync",
            description =
                    "Also keep the tables in Iceberg and in PostgreSQL, which must be installed, and kill sync now and then.")
    private boolean sync;

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    private boolean help;

    @Spec
    private CommandSpec spec;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Chaos()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        int kinds = venues.stream().mapToInt(venue -> venue.kinds.size()).sum();
        int left = faults == null ? kinds : faults;
        if (left < 1) {
            throw new ParameterException(spec.commandLine(), "--faults must be at least 1");
        }
        Random random = new Random(seed);
        Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "chaos-" + seed + "-");
        System.err.println("Logs and state are in " + folder + ", and stay there if the round fails.");
        List<Fault> suffered = new ArrayList<>();
        List<String> results = new ArrayList<>();
        try {
            for (Venue venue : venues) {
                // Each gets a share of the faults that goes by how many kinds it has.
                List<Fault> plan = venue.draw(Math.round((float) left * venue.kinds.size() / kinds), random);
                left -= plan.size();
                kinds -= venue.kinds.size();
                if (!plan.isEmpty()) {
                    results.add(new Stage(venue, folder, random).play(plan, sync));
                    suffered.addAll(plan);
                }
            }
        } catch (AssertionError e) {
            System.out.println("Seed " + seed + " failed. " + e.getMessage());
            return 1;
        }
        FileUtils.deleteDirectory(folder.toFile());
        for (Fault fault : Fault.values()) {
            System.out.printf("%4d  %s%n", Collections.frequency(suffered, fault), fault);
        }
        results.forEach(System.out::println);
        System.out.println("Seed " + seed + " passed, with " + suffered.size() + " faults.");
        return 0;
    }
}
