package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** PostgreSQL with logical decoding. */
final class PostgresServer implements Server {
    private static final String USER = "postgres";

    /** PostgreSQL refuses to run as root. */
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path folder;
    private final Path programs;
    private final int port;

    PostgresServer(Path folder) throws IOException {
        this.folder = folder;
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            programs = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
        }
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            port = free.getLocalPort();
        }
        if (ROOT) {
            UserPrincipal user =
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(USER);
            Files.setOwner(folder, user);
        }
        run("initdb", "--username", USER, "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync");
        String settings =
                "-h " + HOST + " -p " + port + " -k '' -c wal_level=logical -c track_commit_timestamp=on -c fsync=off";
        run("pg_ctl", "start", "--wait", "--log", "server.log", "--options", settings);
    }

    @Override
    public Map<String, String> connectorSettings() {
        return Map.of(
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "plugin.name", "pgoutput",
                "database.hostname", HOST,
                "database.port", String.valueOf(port),
                "database.user", USER,
                "database.password", "unchecked",
                "database.dbname", "postgres");
    }

    @Override
    public String qualified(String table) {
        return "public." + table;
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:postgresql://" + HOST + ":" + port + "/postgres", USER, "");
    }

    @Override
    public void close() throws IOException {
        run("pg_ctl", "stop", "--wait", "--mode", "immediate");
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", USER, "--") : List.of());
        command.addAll(List.of(programs.resolve(program).toString(), "-D", "data"));
        command.addAll(List.of(arguments));
        Path output = folder.resolve(program + ".out");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        int exitCode = process.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue();
        assertThat(exitCode)
                .as("%s, after%n%s", command, Files.readString(output))
                .isZero();
    }
}
