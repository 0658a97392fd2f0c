package dev.retcon.bench.extra;

import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.report.Report;
import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.Prune;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.local.StateFolder;
import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.state.api.runtime.SavepointLoader;

/** A job that is fed nightly CSV files of 30 columns by {@code load}, and run with {@code run --once}, in this process. */
final class Nights {
    private static final int COLUMNS = 30;
    private static final String JOB_FILE = """
            name: %s
            kafka: {bootstrap.servers: "%s"}
            flink: {parallelism.default: %d}
            tables:
              t: {key: [id], time_type: number, inputs: [{topic: %1$s.in, %s}]}
            """;

    private final Rig rig;
    private final String name;
    private final Path jobFile;
    private final boolean extracts;

    Nights(Rig rig, boolean extracts) throws Exception {
        this.rig = rig;
        this.extracts = extracts;
        name = rig.freshName("nights");
        rig.broker().create(topic());
        jobFile = Files.writeString(
                rig.folder().resolve(name + ".yaml"),
                JOB_FILE.formatted(
                        name,
                        rig.broker().address(),
                        Setup.PARALLELISM,
                        extracts ? "rows: extract" : "rows: full, time: night"));
    }

    /** @param edition of each key's first column */
    static Path export(Rig rig, int keys, IntPredicate has, IntUnaryOperator edition) throws IOException {
        Path file = rig.folder().resolve("export.csv");
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("id");
            for (int column = 0; column < COLUMNS; column++) {
                out.write(",field_" + column);
            }
            for (int key = 0; key < keys; key++) {
                if (has.test(key)) {
                    SplittableRandom random = new SplittableRandom(key);
                    out.write("\nk" + key + ",v" + edition.applyAsInt(key));
                    for (int column = 1; column < COLUMNS; column++) {
                        out.write(",v" + random.nextInt(column % 3 == 0 ? 1_000_000 : 20));
                    }
                }
            }
        }
        return file;
    }

    String topic() {
        return name + ".in";
    }

    /** Gives the table one more setting. */
    Job edit(String setting) throws IOException {
        Files.writeString(jobFile, Files.readString(jobFile).replace("key: [id],", "key: [id], " + setting + ","));
        return JobFile.read(jobFile);
    }

    /** Returns the load's id. */
    String load(Path file, int night, String... options) {
        String[] line = Stream.concat(
                        Stream.of(file.toString(), extracts ? "--taken=" + night : "--set=night=" + night),
                        Stream.of(options))
                .toArray(String[]::new);
        return command("load", line).replaceFirst("(?s).*Load id: (\\S+).*", "$1");
    }

    /**
     * Runs the job, with the start of Flink, and returns the seconds that it took.
     *
     * @param written how many records the outputs must get; negative for any number
     */
    double run(long written) {
        long start = System.nanoTime();
        String summary = command("run", "--once").strip();
        double seconds = (System.nanoTime() - start) / 1e9;
        Rig.progress("%s: %.1f s. %s", name, seconds, summary);
        if (written >= 0 && !summary.contains(Report.text(" 0 rejected, %,d written", written))) {
            throw new IllegalStateException("The outputs should have got " + written + " records. " + summary);
        }
        return seconds;
    }

    String command(String command, String... arguments) {
        return Outcome.of(Stream.concat(Stream.of(command, jobFile.toString()), Stream.of(arguments))
                        .toArray(String[]::new))
                .succeeded()
                .out();
    }

    /** Gives the order without the command, which would first read the whole history for its listing. */
    void prune(int night) {
        OrderLog.append(
                JobFile.read(jobFile), List.of(new Prune(Order.newId(), System.currentTimeMillis(), "t", night)));
    }

    /** The job compacts all its state after an erase, even one of a key that it has never had. */
    long compactedStateBytes() throws IOException {
        command("erase", "--key=nobody", "--until=0", "--write");
        run(-1);
        return stateBytes();
    }

    /** Of the last checkpoint. */
    long stateBytes() throws IOException {
        try (StateFolder folder = StateFolder.lock(JobFile.read(jobFile), notice -> {})) {
            return SavepointLoader.loadSavepointMetadata(folder.resumePoint().orElseThrow())
                    .getOperatorStates()
                    .stream()
                    .mapToLong(OperatorState::getStateSize)
                    .sum();
        }
    }

    void deleteTopics() throws Exception {
        rig.broker().delete(rig.broker().topics(name + "."));
    }
}
