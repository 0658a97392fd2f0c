package dev.retcon.bench;

import dev.retcon.bench.check.Reference;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.workload.Attribute;
import dev.retcon.bench.workload.Workload;
import dev.retcon.cluster.Postgres;
import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.FileUtils;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** A first {@code retcon sync --once}, against {@code COPY} of the same rows into the same tables. */
final class FirstSync {
    private static final double LOWEST_SHARE = 0.3;

    /** A quarter of {@code wide} is a million versions. */
    private static final double SCALE = 0.25;

    /** So small a heap shows that a sync holds no table. */
    private static final String HEAP = "128m";

    private static final List<String> TABLES = List.of("customer_history", "customer_current");
    private static final String JOB_FILE = """
            name: %s
            kafka: {bootstrap.servers: "%s"}
            tables:
              customer:
                key: [id]
                columns: {%s}
                inputs: [{topic: %s, time: ts}]
            """;

    private final Rig rig;
    private final Statement sql;
    private final CopyManager copy;

    private FirstSync(Rig rig, Statement sql) throws SQLException {
        this.rig = rig;
        this.sql = sql;
        copy = sql.getConnection().unwrap(PGConnection.class).getCopyAPI();
    }

    static Finding measure(Rig rig) throws Exception {
        // The server runs as a user of its own, who may not be let into the checkout.
        Path folder = Files.createTempDirectory("retcon-bench-postgres");
        try (InputTopic input =
                        new InputTopic(rig, Workload.WIDE, SCALE * rig.options().scale());
                Postgres server = new Postgres(folder, "");
                Connection connection = server.connect();
                Statement sql = connection.createStatement()) {
            return new FirstSync(rig, sql).race(input, server.url());
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    private Finding race(InputTopic input, String url) throws Exception {
        String subject = "A first `sync` against `COPY`";
        String job = runJob(input);
        Reference.Tables expected = rig.expected(input);
        List<Long> counts =
                List.of(expected.history().rows(), expected.current().rows());
        List<Double> syncs = new ArrayList<>();
        List<Double> copies = new ArrayList<>();
        // The launcher's first call may build.
        retcon(HEAP, "--version");
        for (int turn = 0; turn < rig.options().runs(); turn++) {
            sql.execute("DROP SCHEMA public CASCADE; CHECKPOINT");
            syncs.add(retcon(HEAP, "sync", job, "--to", url, "--once"));
            if (!export().equals(counts)) {
                return Finding.wrong(subject);
            }
            sql.execute("TRUNCATE " + String.join(", ", TABLES) + "; CHECKPOINT");
            copies.add(copyIn());
            Rig.progress("sync %.1f s, COPY %.1f s", syncs.get(turn), copies.get(turn));
        }
        double share = median(copies) / median(syncs);
        return Finding.judged(
                subject,
                Report.text(
                        "%,d versions and %,d current rows in %.1f s against %.1f s: %.2f of the rate",
                        counts.get(0), counts.get(1), median(syncs), median(copies), share),
                "at least " + LOWEST_SHARE,
                share >= LOWEST_SHARE);
    }

    /** Returns the job file. */
    private String runJob(InputTopic input) throws IOException {
        input.sendMeasured();
        String name = rig.freshName("sync");
        String text = JOB_FILE.formatted(
                name, rig.broker().address(), Attribute.each(column -> column + ": string"), input.name());
        String job =
                Files.writeString(rig.folder().resolve(name + ".yaml"), text).toString();
        Outcome.of("run", job, "--once").succeeded();
        return job;
    }

    /** Returns how many rows each table has. */
    private List<Long> export() throws SQLException, IOException {
        List<Long> counts = new ArrayList<>();
        for (String table : TABLES) {
            try (OutputStream rows = Files.newOutputStream(rig.folder().resolve(table))) {
                counts.add(copy.copyOut("COPY " + table + " TO STDOUT", rows));
            }
        }
        return counts;
    }

    private double copyIn() throws SQLException, IOException {
        long start = System.nanoTime();
        for (String table : TABLES) {
            try (InputStream rows = Files.newInputStream(rig.folder().resolve(table))) {
                copy.copyIn("COPY " + table + " FROM STDIN", rows);
            }
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** Returns the seconds that it took, with the start of Java. */
    static double retcon(String heap, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder launcher = new ProcessBuilder("bin/retcon")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        launcher.command().addAll(List.of(arguments));
        launcher.environment().put("RETCON_JAVA_OPTS", "-Xmx" + heap);
        long start = System.nanoTime();
        if (launcher.start().waitFor() != 0) {
            throw new IOException(launcher.command() + " failed");
        }
        return (System.nanoTime() - start) / 1e9;
    }

    static double median(List<Double> seconds) {
        return seconds.stream().sorted().toList().get(seconds.size() / 2);
    }
}
