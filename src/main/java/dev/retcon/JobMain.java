package dev.retcon;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.mapping.KeyReader;
import dev.retcon.job.FlinkOptions;
import dev.retcon.job.Submission;
import dev.retcon.job.Topology;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.Pulse;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.mend.rebuild.Rebuild;
import dev.retcon.mend.repair.Overlap;
import dev.retcon.mend.repair.Repair;
import dev.retcon.mend.repair.Report;
import dev.retcon.mend.repair.SavedRun;
import dev.retcon.read.explain.Account;
import dev.retcon.read.explain.Explanation;
import dev.retcon.read.explain.StateSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** What {@code flink run retcon-job.jar} runs: the job, or a command on its saved state. */
public final class JobMain {
    private static final String USAGE = """
            Usage: flink run retcon-job.jar JOB
                   flink run retcon-job.jar repair JOB --from SAVEPOINT [--write | --format json]
                   flink run retcon-job.jar rebuild JOB [--from SAVEPOINT] [--to FOLDER] [--table NAME] [--write | --format json]
                   flink run retcon-job.jar explain JOB --from SAVEPOINT --key VALUE [--table NAME] [--column NAME]""";

    private static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));

    private JobMain() {}

    public static void main(String[] args) throws Exception {
        List<String> words = new ArrayList<>(List.of(args));
        if (words.size() == 1) {
            run(read(words.get(0)));
            return;
        }
        boolean write = words.remove("--write");
        String from = take(words, "--from");
        String to = take(words, "--to");
        String table = take(words, "--table");
        String format = take(words, "--format");
        Report.Format form = EnumUtils.getEnumIgnoreCase(Report.Format.class, format == null ? "text" : format);
        String column = take(words, "--column");
        List<String> key = Stream.generate(() -> take(words, "--key"))
                .takeWhile(Objects::nonNull)
                .toList();
        String command = words.size() == 2 ? words.get(0) : "";
        if (command.equals("explain") && format == null && from != null && to == null && !write) {
            explain(read(words.get(1)), from, table, key, column);
        } else if (column != null || !key.isEmpty() || form == null || (write && form == Report.Format.JSON)) {
            throw new Refusal(USAGE);
        } else if (command.equals("repair") && from != null && to == null && table == null) {
            repair(read(words.get(1)), from, write, report(form));
        } else if (command.equals("rebuild")) {
            rebuild(read(words.get(1)), from, to, table, write, report(form));
        } else {
            throw new Refusal(USAGE);
        }
    }

    /** Takes an option and its value out of the words. */
    private static @Nullable String take(List<String> words, String option) {
        int at = words.indexOf(option);
        if (at < 0 || at == words.size() - 1) {
            return null;
        }
        words.remove(at);
        return words.remove(at);
    }

    private static void run(Job job) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.configure(FlinkOptions.of(job, env.getConfiguration()));
        Topology.wire(env, Submission.prepare(job, false));
        env.execute();
    }

    private static void repair(Job job, String state, boolean write, Report report) throws Exception {
        BrokerFaults.checkConnection(job.kafka());
        Repair repair = new Repair(StreamExecutionEnvironment.getExecutionEnvironment(), job, state, report);
        if (write) {
            repair.requireStopped();
            repair.write();
            return;
        }
        repair.list(overlap(job, state), Set.of(), TEMPORARY);
        if (report.foundDifferences()) {
            // Flink's client exits with 1 on an exception, and must not be ended from here.
            throw new Refusal("The outputs differ from the state.");
        }
    }

    private static void rebuild(
            Job job, @Nullable String from, @Nullable String to, @Nullable String name, boolean write, Report report)
            throws Exception {
        List<Table> tables = tables(job, name);
        String folder = to != null
                ? to
                : FlinkOptions.common(
                                job,
                                StreamExecutionEnvironment.getExecutionEnvironment()
                                        .getConfiguration())
                        .getOptional(CheckpointingOptions.SAVEPOINT_DIRECTORY)
                        .orElseThrow(() ->
                                new Refusal("A rebuild makes a savepoint, also to list. Name a folder for it with --to,"
                                        + " which this client and the cluster can both reach."));
        BrokerFaults.checkConnection(job.kafka());
        try (Rebuild rebuild =
                new Rebuild(StreamExecutionEnvironment::getExecutionEnvironment, job, tables, from, folder, report)) {
            if (write) {
                rebuild.write(true, savepoint -> report.state("Start the job with --fromSavepoint " + savepoint));
            } else {
                rebuild.list(overlap(job, from), TEMPORARY);
            }
        }
    }

    /** Prints one JSON object for each line, as {@code --format jsonl} does. */
    private static void explain(
            Job job, String state, @Nullable String name, List<String> values, @Nullable String column) {
        List<Table> tables = tables(job, name);
        if (tables.size() > 1) {
            throw new Refusal("The job has several tables. Name one with --table.");
        }
        Table table = tables.get(0);
        if (values.size() != table.key().size()) {
            throw new Refusal(
                    "Give --key once for each key column, in this order: " + String.join(", ", table.key()) + ".");
        }
        BrokerFaults.checkConnection(job.kafka());
        Explanation explanation =
                StateSearch.explain(job, table, KeyReader.parse(values, table), new SavedRun(state), TEMPORARY);
        Account lines = column == null ? explanation.changes(List.of()) : explanation.origins(column);
        lines.rows().forEach(System.out::println);
        lines.notes().forEach(System.err::println);
    }

    private static Report report(Report.Format format) {
        return new Report(format, System.out::println, System.err::println);
    }

    private static Overlap overlap(Job job, @Nullable String state) {
        return Overlap.with(job, state, () -> new JobProgress(Commits.readStable(job))
                .pulse()
                .filter(Pulse::isFresh)
                .isPresent());
    }

    /** The table of this name, or all. */
    private static List<Table> tables(Job job, @Nullable String name) {
        List<Table> tables = job.tables().stream()
                .filter(table -> name == null || table.name().equals(name))
                .toList();
        if (tables.isEmpty()) {
            throw new Refusal("The job has no table '" + name + "'.");
        }
        return tables;
    }

    private static Job read(String path) {
        Job job = JobFile.read(Path.of(path));
        if (job.kafka().broker() == null) {
            throw new Refusal(
                    "A job on a cluster has no embedded broker. Set bootstrap.servers under kafka in " + path + ".");
        }
        return job;
    }
}
