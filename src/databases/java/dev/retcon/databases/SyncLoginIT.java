package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SyncLoginIT {
    private static final String PASSWORD = "s3cret:word";

    @TempDir
    Path folder;

    private TestJob job;

    @Test
    void thePasswordIsFoundAndNeverShown(@TempDir Path database) throws Exception {
        job = new Outputs(folder).job;
        try (PostgresServer server = new PostgresServer(database);
                Session sql = new Session(server)) {
            sql.run("create user loader password '" + PASSWORD + "'");
            String url = server.url().replace("postgres@", "loader@");

            assertThat(process(url, Map.of("PGPASSWORD", "s3cret-but-wrong"), 1))
                    .contains("password authentication failed", "PGPASSWORD");
            assertThat(process(url, Map.of("PGPASSWORD", PASSWORD), 1)).contains("permission denied", "CREATE");

            sql.run("grant create on schema public to loader");
            Files.writeString(
                    folder.resolve(".pgpass"),
                    "127.0.0.1:" + server.port() + ":*:loader:" + PASSWORD.replace(":", "\\:") + "\n");
            assertThat(process(url, Map.of(), 0)).contains("public.t_history");

            Outcome inUrl = once(url.replace("@", ":" + PASSWORD + "@"));
            assertThat(inUrl.exitCode()).isEqualTo(2);
            assertThat(inUrl.err()).contains("PGPASSWORD").doesNotContain("s3cret");
        }
    }

    @Test
    void sslmodeIsObeyed(@TempDir Path database) throws Exception {
        job = new Outputs(folder).job;
        try (PostgresServer server = new PostgresServer(database);
                Session sql = new Session(server)) {
            assertThat(job.command("sync", "--to", server.url() + "?sslmode=require")
                            .refused())
                    .contains("does not support SSL");
            assertThat(once(server.url() + "_typo").refused()).contains("\"postgres_typo\" does not exist");

            Path stranger = Files.copy(server.certify(), folder.resolve("stranger.crt"));
            Path certificate = server.certify();
            sql.run("alter system set ssl = on", "select pg_reload_conf()");
            String verified = server.url() + "?sslmode=verify-full&sslrootcert=";
            await().until(() -> once(verified + certificate).exitCode() == 0);
            assertThat(job.command("sync", "--to", verified + stranger).refused())
                    .contains("SSL error");

            String system = server.url() + "?sslrootcert=system";
            assertThat(once(system).refused()).contains("SSL error", "certification path");
            assertThat(once(system + "&sslmode=require").refused()).contains("only with sslmode=verify-full");
            Map<String, String> trusting = Map.of("JAVA_TOOL_OPTIONS", trustStoreOptions(certificate));
            assertThat(process(system, trusting, 0)).contains("public.t_history");
            assertThat(process(system.replace("127.0.0.1", "localhost"), trusting, 1))
                    .contains("hostname localhost could not be verified");
        }
    }

    /** The options that make a certificate Java's only authority. */
    private String trustStoreOptions(Path certificate) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        Path file = folder.resolve("authorities.p12");
        try (InputStream in = Files.newInputStream(certificate);
                OutputStream out = Files.newOutputStream(file)) {
            store.setCertificateEntry(
                    "server", CertificateFactory.getInstance("X.509").generateCertificate(in));
            store.store(out, "public".toCharArray());
        }
        return "-Djavax.net.ssl.trustStore=" + file + " -Djavax.net.ssl.trustStorePassword=public";
    }

    private Outcome once(String url) {
        return job.command("sync", "--to", url, "--once");
    }

    /** Only a failure that cannot pass ends a sync that follows. Neither the output nor the log may have a password. */
    private String process(String url, Map<String, String> variables, int exitCode) throws Exception {
        Path log = Files.writeString(folder.resolve(SyncProcess.LOG), "");
        String[] arguments = exitCode == 0 ? new String[] {"--to", url, "--once"} : new String[] {"--to", url};
        try (JavaProcess sync = SyncProcess.start(job, "64m", variables, arguments)) {
            assertThat(sync.awaitExit(Duration.ofSeconds(60))).as(sync::output).isEqualTo(exitCode);
            assertThat(sync.output() + Files.readString(log)).doesNotContain("s3cret");
            return sync.output();
        }
    }
}
