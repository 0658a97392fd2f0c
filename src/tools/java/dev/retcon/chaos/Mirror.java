package dev.retcon.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.cluster.Postgres;
import dev.retcon.reference.Json;
import dev.retcon.reference.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.util.FileUtils;

/** {@code retcon sync} beside the job, into a PostgreSQL of its own. */
final class Mirror implements AutoCloseable {
    private final Path jobFile;

    /** Outside the checkout, which the database's user may be unable to enter. */
    private final Path data = Files.createTempDirectory("retcon-chaos-postgres");

    private final Postgres database = new Postgres(data, "-c fsync=off");
    private JavaProcess sync;
    private int kills;

    Mirror(Path jobFile) throws IOException {
        this.jobFile = jobFile;
        sync = start("sync-0");
    }

    void killAndRestart() {
        kill();
        sync = start("sync-" + kills);
    }

    /** Catches up, and throws unless the database holds the model's tables. */
    String check(Model model) throws SQLException {
        kill();
        sync = start("sync-last", "--once");
        sync.awaitSuccess(Duration.ofMinutes(5));
        compare("customer_history", model, model.history());
        compare("customer_current", model, model.current());
        return "PostgreSQL has them too, after " + kills + " kills of sync";
    }

    @Override
    public void close() throws IOException {
        sync.close();
        database.close();
        FileUtils.deleteDirectory(data.toFile());
    }

    private void kill() {
        assertThat(sync.isAlive())
                .as("sync is running, after%n%s", sync.output())
                .isTrue();
        sync.close();
        kills++;
    }

    private JavaProcess start(String name, String... options) {
        List<String> arguments = new ArrayList<>(List.of("sync", jobFile.toString(), "--to", database.url()));
        arguments.addAll(List.of(options));
        return LocalRun.retcon(jobFile.resolveSibling(name + ".out"), arguments);
    }

    private void compare(String table, Model model, List<String> expected) throws SQLException {
        List<String> found = new ArrayList<>();
        try (Connection connection = database.connect();
                ResultSet rows = connection.createStatement().executeQuery("select to_json(t) from " + table + " t")) {
            while (rows.next()) {
                found.add(rows.getString(1));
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

    /** PostgreSQL has its own spelling of times, and its own order of members. */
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
