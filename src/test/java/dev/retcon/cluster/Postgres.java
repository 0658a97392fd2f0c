package dev.retcon.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A server of Debian's package, on the loopback address. Only its first user gets in without a password. */
public class Postgres implements Closeable {
    protected static final String USER = "postgres";

    /** PostgreSQL refuses to run as root. */
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path folder;
    private final Path programs;
    private final int port = FreePort.next();
    private final String settings;

    /** @param settings such as {@code -c fsync=off} */
    public Postgres(Path folder, String settings) throws IOException {
        this.folder = folder;
        this.settings = "-h 127.0.0.1 -p " + port + " -k '' " + settings;
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            programs = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
        }
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(USER));
        }
        control("initdb", "--username", USER, "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync");
        Files.writeString(
                folder.resolve("data/pg_hba.conf"),
                "host all " + USER + " 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
        start();
    }

    public int port() {
        return port;
    }

    /** For {@code sync} and psql. */
    public String url() {
        return "postgresql://" + USER + "@127.0.0.1:" + port + "/postgres";
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl(), USER, "");
    }

    /** Makes the certificate that {@code ssl = on} needs, for the loopback address, and returns it. */
    public Path certify() throws IOException {
        run(List.of(("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1"
                        + " -addext subjectAltName=IP:127.0.0.1 -keyout data/server.key -out data/server.crt")
                .split(" ")));
        return folder.resolve("data/server.crt");
    }

    /** Starts it again after {@link #close}. */
    public final void start() throws IOException {
        control("pg_ctl", "start", "--wait", "--log", "server.log", "--options", settings);
    }

    /** As in a crash: the next start has to recover. */
    @Override
    public void close() throws IOException {
        control("pg_ctl", "stop", "--wait", "--mode", "immediate");
    }

    private void control(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(programs.resolve(program).toString(), "-D", "data"));
        command.addAll(List.of(arguments));
        run(command);
    }

    private void run(List<String> program) throws IOException {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", USER, "--") : List.of());
        command.addAll(program);
        Path output = folder.resolve("program.out");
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
