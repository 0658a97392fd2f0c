package dev.retcon.chaos;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
    /** The load never stops, so each rebuild and each comparison of a job takes longer than the one before. */
    private static final int MOST_FAULTS_OF_A_JOB = 20;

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
            names = "--only",
            split = ",",
            paramLabel = "FAULT",
            description = "Some kinds of fault, such as PARTITION. By default, all.")
    private List<Fault> only = List.of(Fault.values());

    @Option(
            names = "--sync",
            description =
                    "Also keep the tables and their audit table in Iceberg and in PostgreSQL, which must be installed,"
                            + " and kill sync now and then.")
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
        int kinds =
                venues.stream().mapToInt(venue -> venue.kindsAmong(only).size()).sum();
        int left = faults == null ? kinds : faults;
        if (left < 1 || kinds == 0) {
            throw new ParameterException(spec.commandLine(), "These options leave no fault to cause");
        }
        Random random = new Random(seed);
        Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "chaos-" + seed + "-");
        System.err.println("Logs and state are in " + folder + ", and stay there if the round fails.");
        Tally tally = new Tally();
        List<Path> failed = new ArrayList<>();
        for (Venue venue : venues) {
            // Each gets a share of the faults that goes by how many kinds it has.
            List<Fault> own = venue.kindsAmong(only);
            int share = Math.round((float) left * own.size() / Math.max(1, kinds));
            left -= share;
            kinds -= own.size();
            for (int done = 0; done < share; done += MOST_FAULTS_OF_A_JOB) {
                List<Fault> plan = Venue.draw(own, Math.min(MOST_FAULTS_OF_A_JOB, share - done), random);
                Path home = folder.resolve(venue + "-" + (1 + done / MOST_FAULTS_OF_A_JOB));
                try {
                    new Stage(venue, home, new Random(random.nextLong()), tally).play(plan, sync);
                    FileUtils.deleteDirectory(home.toFile());
                } catch (AssertionError | RuntimeException failure) {
                    // A long round goes on, since the other jobs do not depend on this one.
                    failure.printStackTrace();
                    failed.add(home.getFileName());
                }
            }
        }
        tally.print(System.out);
        if (!failed.isEmpty()) {
            System.out.println("Seed " + seed + " failed on " + failed + ".");
            return 1;
        }
        FileUtils.deleteDirectory(folder.toFile());
        System.out.println("Seed " + seed + " passed, with " + tally.faults() + " faults.");
        return 0;
    }
}
