package dev.retcon.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.kafka.client.Clients;
import dev.retcon.output.TimeText;
import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.apache.commons.io.IOUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * What {@code sync} to an Iceberg folder costs. No job runs: the rows are written straight to the output topics, and to files
 * of JSON Lines from which DuckDB checks the tables.
 */
final class IcebergSync implements AutoCloseable {
    private static final double LOWEST_SHARE = 0.3;
    private static final double MOST_GROWTH = 1.5;
    private static final int VERSIONS = 10_000_000;
    private static final int DEPTH = 10;
    private static final int CHANGES = 1_000;
    private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");
    private static final String VALUES = "id: 'varchar', email: 'varchar', tier: 'varchar', seats: 'bigint'";
    private static final Map<String, String> COLUMNS = Map.of(
            "history",
            VALUES + ", valid_from: 'timestamptz', valid_to: 'timestamptz', is_current: 'boolean'",
            "current",
            VALUES);
    private static final String JOB_FILE = """
            name: %s
            kafka: {bootstrap.servers: "%s"}
            tables:
              t:
                key: [id]
                columns: {email: string, tier: string, seats: long}
                names: {version_id: null}
                inputs: [{topic: in, time: ts}]
                outputs: [{topic: %1$s.history, rows: history}, {topic: %1$s.current, rows: current}]
            """;

    private final String name;
    private final Path folder;
    private final Path job;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Map<String, Writer> files = new HashMap<>();

    /** How many versions each key has. */
    private final int[] depths;

    private final Random random = new Random(1);

    private IcebergSync(Rig rig, int keys, int depth) throws Exception {
        name = rig.freshName("iceberg");
        folder = Files.createDirectory(rig.folder().resolve(name));
        job = Files.writeString(
                folder.resolve("job.yaml"),
                JOB_FILE.formatted(name, rig.broker().address()));
        producer = Clients.producer(rig.broker().settings());
        for (String table : COLUMNS.keySet()) {
            rig.broker().create(name + "." + table);
            files.put(table, Files.newBufferedWriter(folder.resolve(table + ".jsonl")));
        }
        depths = new int[keys];
        Arrays.fill(depths, depth);
        for (int version = 0; version < depth; version++) {
            for (int key = 0; key < keys; key++) {
                put(key, version, "", version == depth - 1);
            }
        }
        producer.flush();
        IOUtils.close(files.values().toArray(Writer[]::new));
        files.clear();
    }

    static List<Finding> measure(Rig rig) throws Exception {
        int keys = Math.max(CHANGES, (int) (VERSIONS * rig.options().scale() / DEPTH));
        List<Finding> findings = new ArrayList<>();
        try (IcebergSync large = new IcebergSync(rig, keys, DEPTH)) {
            findings.add(large.first());
            findings.add(Finding.reported(
                    "A commit of 1,000 late changes, scattered over those versions",
                    Report.text("%.1f s", large.commit(true))));
        }
        try (IcebergSync brief = new IcebergSync(rig, keys / DEPTH, 3);
                IcebergSync tenfold = new IcebergSync(rig, keys / DEPTH, 21)) {
            brief.sync();
            tenfold.sync();
            List<Double> briefs = new ArrayList<>();
            List<Double> tenfolds = new ArrayList<>();
            for (int turn = 0; turn < 5; turn++) {
                briefs.add(brief.commit(false));
                tenfolds.add(tenfold.commit(false));
            }
            double growth = FirstSync.median(tenfolds) / FirstSync.median(briefs);
            findings.add(Finding.judged(
                    "A commit of 1,000 changes in order, with ten times the closed history",
                    Report.text(
                            "%,d keys: %.2f s against %.2f s, %.2f times as long",
                            keys / DEPTH, FirstSync.median(tenfolds), FirstSync.median(briefs), growth),
                    "at most " + MOST_GROWTH,
                    growth <= MOST_GROWTH));
        }
        return findings;
    }

    @Override
    public void close() {
        producer.close();
    }

    private Finding first() throws Exception {
        String subject = "A first `sync` to Iceberg on a heap of 512 MB, against DuckDB";
        // The launcher's first call may build.
        FirstSync.retcon("128m", "--version");
        double sync = FirstSync.retcon("512m", "sync", job.toString(), "--to", "iceberg:" + folder, "--once");
        double duck = 0;
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = connection.createStatement()) {
            sql.execute("SET autoinstall_known_extensions = false");
            for (Map.Entry<String, String> table : COLUMNS.entrySet()) {
                Path stem = folder.resolve(table.getKey());
                long start = System.nanoTime();
                sql.execute("COPY (FROM read_json('%s.jsonl', columns = {%s})) TO '%1$s.parquet' (COMPRESSION zstd)"
                        .formatted(stem, table.getValue()));
                duck += (System.nanoTime() - start) / 1e9;
                if (!digest(sql, stem + ".parquet")
                        .equals(digest(sql, folder.resolve(name) + "/t_" + table.getKey() + "/data/*.parquet"))) {
                    return Finding.wrong(subject);
                }
            }
        }
        return Finding.judged(
                subject,
                Report.text(
                        "%,d versions and %,d current rows in %.1f s against %.1f s: %.2f of the rate",
                        depths.length * DEPTH, depths.length, sync, duck, duck / sync),
                "at least " + LOWEST_SHARE,
                duck / sync >= LOWEST_SHARE);
    }

    /** Changes random keys, and returns the seconds that the commit took without Java's start. */
    private double commit(boolean late) throws IOException {
        for (int key : random.ints(0, depths.length).distinct().limit(CHANGES).toArray()) {
            if (late) {
                put(key, random.nextInt(depths[key] - 1), "late", false);
            } else {
                put(key, depths[key] - 1, "", false);
                put(key, depths[key]++, "", true);
            }
        }
        producer.flush();
        long start = System.nanoTime();
        assertThat(sync()).contains("t_history: " + (late ? "1,000" : "2,000") + " rows written");
        return (System.nanoTime() - start) / 1e9;
    }

    private String sync() {
        return Outcome.of("sync", job.toString(), "--to", "iceberg:" + folder, "--once")
                .succeeded()
                .out();
    }

    private void put(int key, int version, String remark, boolean open) throws IOException {
        String id = "{\"id\":\"c" + key + "\"";
        int hash = Long.hashCode(new SplittableRandom((long) key << 8 | version).nextLong()) >>> 1;
        String values = id + ",\"email\":\"u" + hash + "@example.com\",\"tier\":\"tier" + hash % 5 + remark
                + "\",\"seats\":" + hash % 1000;
        String from = ",\"valid_from\":" + time(key, version);
        send(
                "history",
                id + from + "}",
                values + from + ",\"valid_to\":" + (open ? "null" : time(key, version + 1)) + ",\"is_current\":" + open
                        + "}");
        if (open) {
            send("current", id + "}", values + "}");
        }
    }

    private void send(String table, String key, String row) throws IOException {
        var unused = producer.send(new ProducerRecord<>(name + "." + table, key.getBytes(UTF_8), row.getBytes(UTF_8)));
        if (files.containsKey(table)) {
            files.get(table).append(row).append('\n');
        }
    }

    private static Literal time(int key, int version) {
        return TimeText.of(TimeType.TIMESTAMP, (START.getEpochSecond() + version * 2_000_000L + key) * 1_000_000);
    }

    private static String digest(Statement sql, String parquet) throws SQLException {
        try (ResultSet result =
                sql.executeQuery("SELECT count(*) || ' ' || bit_xor(hash(t)) FROM read_parquet('" + parquet + "') t")) {
            result.next();
            return result.getString(1);
        }
    }
}
