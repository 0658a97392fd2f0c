package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.FreePort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** MariaDB with a binary log of rows. */
final class MariaDbServer implements Server {
    private static final String USER = "root";
    private static final String DATABASE = "shop";

    private final Path folder;
    private final int port = FreePort.next();
    private final Process process;

    MariaDbServer(Path folder) throws IOException {
        this.folder = folder;

        Process install = start("mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db");
        assertThat(install.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue())
                .as("mariadb-install-db, after%n%s", output())
                .isZero();
        process = start(
                "/usr/sbin/mariadbd",
                "--bind-address=" + HOST,
                "--port=" + port,
                "--socket=socket",
                "--server-id=1",
                "--log-bin=log",
                "--binlog-format=ROW",
                "--innodb-flush-log-at-trx-commit=0");
        await().atMost(Duration.ofSeconds(90))
                .until(() -> output().contains("ready for connections") || !process.isAlive());
        assertThat(process.isAlive()).as("mariadbd, after%n%s", output()).isTrue();
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mariadb://%s:%d/%s?createDatabaseIfNotExist=true".formatted(HOST, port, DATABASE), USER, "");
    }

    @Override
    public Map<String, String> connectorSettings() {
        return Map.of(
                "connector.class",
                "io.debezium.connector.mariadb.MariaDbConnector",
                "database.hostname",
                HOST,
                "database.port",
                String.valueOf(port),
                "database.user",
                USER,
                "database.password",
                "",
                "database.server.id",
                "2",
                "database.include.list",
                DATABASE,
                "schema.history.internal",
                "io.debezium.storage.file.history.FileSchemaHistory",
                "schema.history.internal.file.filename",
                folder.resolve("schemas").toString());
    }

    @Override
    public String qualified(String table) {
        return DATABASE + "." + table;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private Process start(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                program,
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name")));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }
}
