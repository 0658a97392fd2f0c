package dev.retcon.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.cluster.Postgres;
import dev.retcon.reference.Json;
import dev.retcon.reference.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** {@code retcon sync} with {@code --audit} beside the job, into a PostgreSQL of its own and into an Iceberg folder. */
final class Mirror implements AutoCloseable {
    private static final List<String> AUDIT_COLUMNS = List.of("known_from", "known_to", "cause");

    private final Path jobFile;

    /** Outside the checkout, which the database's user may be unable to enter. */
    private final Path data = Files.createTempDirectory("retcon-chaos-postgres");

    private final Postgres database = new Postgres(data, "-c fsync=off");
    private List<JavaProcess> syncs;
    private int kills;

    Mirror(Path jobFile) throws IOException {
        this.jobFile = jobFile;
        syncs = start("sync-0");
    }

    void killAndRestart() {
        kill();
        syncs = start("sync-" + kills);
    }

    /** Catches up, and throws unless both hold the model's tables, and audit tables that end in its history. */
    void check(Model model, Tally tally) throws SQLException {
        kill();
        syncs = start("sync-last", "--once");
        syncs.forEach(sync -> sync.awaitSuccess(Duration.ofMinutes(5)));
        try (Connection postgres = database.connect();
                Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            duck.createStatement().execute("SET autoinstall_known_extensions = false");
            compare(postgres, "customer_history", model, model.history());
            compare(postgres, "customer_current", model, model.current());
            compare(duck, files("customer_history", "valid_from", "valid_to"), model, model.history());
            compare(duck, files("customer_current"), model, model.current());
            long rows = checkAudit(postgres, "customer_audit", model);
            assertThat(checkAudit(
                            duck, files("customer_audit", "valid_from", "valid_to", "known_from", "known_to"), model))
                    .as("the audit rows in Iceberg, against those in PostgreSQL")
                    .isEqualTo(rows);
            tally.add("audit rows in PostgreSQL and in Iceberg", rows);
        }
        tally.add("kills of sync, beside the faults", kills);
    }

    @Override
    public void close() throws IOException {
        syncs.forEach(JavaProcess::close);
        database.close();
        FileUtils.deleteDirectory(data.toFile());
    }

    private void kill() {
        for (JavaProcess sync : syncs) {
            assertThat(sync.isAlive())
                    .as("sync is running, after%n%s", sync.output())
                    .isTrue();
            sync.close();
        }
        kills++;
    }

    private List<JavaProcess> start(String name, String... options) {
        return List.of(
                start(name + "-postgres", List.of("--to", database.url()), options),
                start(
                        name + "-iceberg",
                        List.of(
                                "--to",
                                "iceberg:" + lake(),
                                "--schema",
                                "crm",
                                "--every",
                                "10s",
                                "--keep-snapshots",
                                "0s"),
                        options));
    }

    private JavaProcess start(String name, List<String> target, String... options) {
        List<String> arguments = new ArrayList<>(List.of("sync", jobFile.toString(), "--audit"));
        arguments.addAll(target);
        arguments.addAll(List.of(options));
        return LocalRun.retcon(jobFile.resolveSibling(name + ".out"), arguments);
    }

    private Path lake() {
        return jobFile.resolveSibling("lake");
    }

    /** No old snapshot is kept, so the data files are the table, unless a kill has left one that no sync has removed. */
    private String files(String table, String... times) {
        return """
                (select * replace (tags::json as tags, home::json as home%s)
                from read_parquet('%s/crm/%s/data/*.parquet'))""".formatted(
                        Stream.of(times)
                                .map(
                                        ", strftime(make_timestamp(epoch_us(%1$s)), '%%Y-%%m-%%dT%%H:%%M:%%S.%%fZ') as %1$s"
                                                ::formatted)
                                .collect(Collectors.joining()),
                        lake(),
                        table);
    }

    /** Returns how many rows the table has. */
    private long checkAudit(Connection connection, String table, Model model) throws SQLException {
        compare(connection, "(select * from " + table + " a where known_to is null)", model, model.history());
        String counts = """
                select count(*), count(*) filter (where turn > 1 and (earlier_end is null or earlier_end > known_from))
                from (select known_from, lag(known_to) over w as earlier_end, row_number() over w as turn from %s a
                      window w as (partition by id, valid_from order by known_from)) t""".formatted(table);
        try (ResultSet result = connection.createStatement().executeQuery(counts)) {
            result.next();
            assertThat(result.getLong(2))
                    .as("rows of one version that were known at the same time in " + table)
                    .isZero();
            return result.getLong(1);
        }
    }

    private void compare(Connection connection, String table, Model model, List<String> expected) throws SQLException {
        List<String> found = new ArrayList<>();
        try (ResultSet rows = connection.createStatement().executeQuery("select to_json(t) from " + table + " t")) {
            while (rows.next()) {
                found.add(Json.write(((ObjectNode) Json.parse(rows.getString(1))).without(AUDIT_COLUMNS)));
            }
        }
        Set<String> missing =
                model.comparable(expected).stream().map(Mirror::spelled).collect(Collectors.toSet());
        List<String> extra = model.comparable(found).stream()
                .map(Mirror::spelled)
                .filter(row -> !missing.remove(row))
                .toList();
        assertThat(List.of(
                        missing.stream().limit(3).toList(),
                        extra.stream().limit(3).toList()))
                .as("some missing and some extra rows of " + table)
                .containsOnly(List.of());
    }

    /** PostgreSQL has its own spelling of times, and each database its own order of members. */
    private static String spelled(String row) {
        JsonNode columns = Json.canonical(Json.parse(row));
        return columns.propertyStream()
                .map(column -> column.getKey() + "="
                        + (column.getKey().startsWith("valid_")
                                        && column.getValue().isTextual()
                                ? OffsetDateTime.parse(column.getValue().asText())
                                        .toInstant()
                                : Json.write(column.getValue())))
                .toList()
                .toString();
    }
}
