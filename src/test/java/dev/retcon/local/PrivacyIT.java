package dev.retcon.local;

import static dev.retcon.local.RetconProcess.awaitOutput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.config.KafkaSettings;
import dev.retcon.config.file.JobFile;
import dev.retcon.kafka.client.Topics;
import dev.retcon.local.broker.BrokerLogin;
import dev.retcon.local.broker.EmbeddedBroker;
import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Who gets what from one run, on a state folder that the first release has left open to all. */
@Timeout(120)
@EnabledOnOs(value = OS.LINUX, disabledReason = "Only Linux tells a process's sockets without another tool")
class PrivacyIT {
    private static final String FORBIDDEN = "HTTP/1.1 403";

    @TempDir
    static Path folder;

    private static Path state;
    private static Path job;
    private static JavaProcess run;
    private static int web;
    private static String jobId;

    @BeforeAll
    static void start() throws Exception {
        state = Files.createDirectories(folder.resolve(".retcon/crm"));
        Files.writeString(state.resolve("retcon-format"), "1\n");
        String yaml = "name: crm\ntarget_lag: 1s\ntables: {t: {key: [id], inputs: [{topic: in, time: ts}]}}\n";
        job = folder.resolve("job.yaml");
        try (EmbeddedBroker old = EmbeddedBroker.start(state.resolve("broker/data"), 0, Map.of());
                Admin admin = Admin.create(Map.of("bootstrap.servers", old.address()))) {
            admin.createTopics(List.of(
                            new NewTopic("crm.t.history", 1, (short) 1).configs(Map.of("cleanup.policy", "compact"))))
                    .all()
                    .get();
            Files.writeString(job, yaml + "kafka: {bootstrap.servers: \"" + old.address() + "\"}");
            Path records = Files.writeString(folder.resolve("one.json"), "{\"id\":\"private\",\"ts\":\"2025-01-01\"}");
            Outcome.of("load", job.toString(), records.toString()).succeeded();
        }
        Files.writeString(job, yaml);
        openToAll(folder);

        run = RetconProcess.start(folder.resolve("run.out"), "run", job.toString());
        web = URI.create(awaitOutput(run, "http://127.0.0.1:\\d+")).getPort();
        awaitOutput(run, "1 record read");
        jobId = new ObjectMapper()
                .readTree(URI.create("http://127.0.0.1:" + web + "/jobs").toURL())
                .at("/jobs/0/id")
                .asText();
    }

    @AfterAll
    static void stop() {
        run.close();
    }

    @Test
    void theFolderIsBroughtUpToDateAndKeepsItsRecords() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
                .isEqualTo("rwx------");
        assertThat(state.resolve("retcon-format")).hasContent("3");
        assertThat(Outcome.of("show", job.toString()).succeeded().out()).contains("private");
        assertThat(Outcome.of("check", job.toString()).succeeded().out()).doesNotContain("warning");
    }

    @Test
    void everyListenerOfTheBrokerWantsTheLoginOfTheClientFile() throws Exception {
        assertThat(brokerPorts()).hasSize(3).allSatisfy(port -> assertThat(Neighbour.listTopics(port, "a guess"))
                .isEqualTo("SaslAuthenticationException"));
        int clients = URI.create("kafka://"
                        + Files.readString(state.resolve("broker/address")).strip())
                .getPort();
        assertThat(Neighbour.listTopics(clients, null)).isEqualTo("TimeoutException");

        try (Admin admin = Admin.create(clientFile())) {
            assertThat(Topics.rehearse(JobFile.read(job).withKafka(settings()))
                            .get("in")
                            .settings())
                    .as("every append is on the disk before it is acknowledged")
                    .containsEntry("flush.messages", "1");
            assertThat(admin.listTopics().names().get()).contains("in");
        }
    }

    @Test
    void theWebPortShowsTheJobAndTakesNoOrder() throws IOException {
        String own = "/jobs/" + jobId;
        assertThat(Neighbour.request(web, "GET /", "Origin: http://127.0.0.1:" + web))
                .startsWith("HTTP/1.1 200");
        assertThat(Neighbour.request(web, "GET " + own))
                .contains("RUNNING")
                .doesNotContainIgnoringCase("access-control");

        for (String order : List.of(
                "POST /jobs",
                "POST /v1/jobs",
                "PATCH " + own,
                "POST " + own + "/stop",
                "POST " + own + "/savepoints",
                "DELETE /cluster",
                "OPTIONS /jobs",
                "GET " + own + "/yarn-cancel",
                "GET " + own + "/y%61rn-stop",
                "GET " + own + "/accumulators",
                "GET " + own + "/execution-result")) {
            assertThat(Neighbour.request(web, order)).as(order).startsWith(FORBIDDEN);
        }
        assertThat(Neighbour.request(web, "PATCH " + own, "Authorization: Bearer a-guess"))
                .startsWith(FORBIDDEN);
        assertThat(Neighbour.request(web, "GET /jobs", "Origin: http://example.com"))
                .startsWith(FORBIDDEN);
        assertThat(Neighbour.request(web, "GET /jobs", "Host: example.com:" + web))
                .startsWith(FORBIDDEN);
        assertThat(Neighbour.request(web, "GET " + own + "/accumulators", webHeader()))
                .startsWith("HTTP/1.1 200");
    }

    @Test
    void noPageAndNoLogHoldsASecret() throws IOException {
        String password = clientFile().getProperty("sasl.jaas.config").replaceFirst(".*password=\"(\\w+)\";", "$1");
        List<String> texts = new ArrayList<>(SecuredBrokerIT.pages("http://127.0.0.1:" + web));
        texts.addAll(List.of(run.output(), Files.readString(state.resolve("retcon.log"))));

        assertThat(password).hasSize(48);
        String token = webHeader().replaceFirst(".* ", "");
        assertThat(texts).noneMatch(text -> text.contains(password) || text.contains(token));
    }

    @Test
    @Tag("root")
    void aSecondUnixUserReadsNoRecordAndChangesNoJob() throws Exception {
        assumeTrue(
                Boolean.getBoolean("retcon.secondUser")
                        || System.getProperty("user.name").equals("root"),
                "Only root can act as another user");
        Path tools = Files.createDirectories(folder.resolve("tools"));
        Path probe = Files.createDirectories(tools.resolve("dev/retcon/local")).resolve("Neighbour.class");
        Files.copy(Path.of(Neighbour.class.getResource("Neighbour.class").toURI()), probe);
        for (Class<?> library : List.of(Admin.class, LoggerFactory.class)) {
            Path jar = Path.of(
                    library.getProtectionDomain().getCodeSource().getLocation().toURI());
            Files.copy(jar, tools.resolve(jar.getFileName()));
        }
        openToAll(tools);
        List<String> command =
                new ArrayList<>(System.getProperty("user.name").equals("root") ? List.of() : List.of("sudo", "-n"));
        command.addAll(List.of(
                "setpriv",
                "--reuid=65534",
                "--regid=65534",
                "--clear-groups",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                tools + ":" + tools + "/*",
                Neighbour.class.getName(),
                state.toString(),
                String.valueOf(web),
                jobId));
        brokerPorts().forEach(port -> command.add(port.toString()));

        Process neighbour = new ProcessBuilder(command)
                .directory(tools.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();

        List<String> expected = new ArrayList<>(Collections.nCopies(6, "read false"));
        expected.addAll(List.of("HTTP/1.1 200 OK", FORBIDDEN + " Forbidden"));
        expected.addAll(Collections.nCopies(3, "SaslAuthenticationException"));
        assertThat(neighbour.inputReader().lines()).containsExactlyElementsOf(expected);
        assertThat(Neighbour.request(web, "GET /jobs")).contains("RUNNING");
    }

    private static String webHeader() throws IOException {
        return Files.readString(state.resolve("work/web-header")).strip();
    }

    private static Properties clientFile() throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(Files.readString(state.resolve("broker/client.properties"))));
        return properties;
    }

    private static KafkaSettings settings() throws IOException {
        return new KafkaSettings(
                BrokerLogin.parse(Files.readString(state.resolve("broker/client.properties"))), Map.of(), Map.of());
    }

    private static void openToAll(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.toList()) {
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
        }
    }

    /** All that the run listens on, but for Flink's page and its store of files. Each must be on the loopback address. */
    private static List<Integer> brokerPorts() throws IOException {
        Path proc = Path.of("/proc", String.valueOf(run.pid()));
        Set<String> own = new HashSet<>();
        try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    own.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    continue;
                }
            }
        }
        String log = Files.readString(state.resolve("retcon.log"));
        List<Integer> ports = new ArrayList<>();
        for (Path table : List.of(proc.resolve("net/tcp"), proc.resolve("net/tcp6"))) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                List<String> cells = List.of(line.strip().split("\\s+"));
                if (cells.get(3).equals("0A") && own.contains("socket:[" + cells.get(9) + "]")) {
                    assertThat(cells.get(1)).contains("0100007F:");
                    ports.add(Integer.parseInt(cells.get(1).replaceFirst(".*:", ""), 16));
                }
            }
        }
        ports.removeIf(port -> port == web || log.contains("Started BLOB server at 127.0.0.1:" + port + " "));
        return ports;
    }
}
