package dev.retcon.databases;

import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.FreePort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Debian's PgBouncer in transaction mode. It hands its server sessions out in turn, and never resets them. */
final class Pooler implements AutoCloseable {
    private final int port = FreePort.next();
    private final Process process;

    Pooler(PostgresServer server, Path folder, int sessions) throws IOException {
        Path home = Files.createDirectory(folder.resolve("pooler"));
        Files.writeString(home.resolve("users"), "\"postgres\" \"\"\n\"loader\" \"pooled\"\n");
        Files.writeString(
                home.resolve("hba"), "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
        Files.writeString(home.resolve("pgbouncer.ini"), """
                [databases]
                postgres = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = hba
                auth_file = users
                auth_hba_file = hba
                pool_mode = transaction
                default_pool_size = %d
                server_round_robin = 1
                """.formatted(server.port(), port, sessions));
        List<String> command = new ArrayList<>(List.of("/usr/sbin/pgbouncer", "pgbouncer.ini"));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--user=postgres");
        }
        process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
        await().ignoreExceptions().untilAsserted(() -> connect().close());
    }

    String url() {
        return "postgresql://postgres@127.0.0.1:" + port + "/postgres";
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres?prepareThreshold=0", "postgres", "");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
