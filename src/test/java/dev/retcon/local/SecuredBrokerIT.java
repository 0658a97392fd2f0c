package dev.retcon.local;

import static dev.retcon.local.RetconProcess.LIMIT;
import static dev.retcon.local.RetconProcess.awaitOutput;
import static dev.retcon.local.SecuredBroker.LOGIN;
import static dev.retcon.local.SecuredBroker.PASSWORD;
import static dev.retcon.local.SecuredBroker.STORE_PASSWORD;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.SyncReport;
import dev.retcon.kafka.client.Syncs;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each refusal must come within 30 seconds, so that is these tests' limit. */
@Timeout(30)
class SecuredBrokerIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    static Path folder;

    private static SecuredBroker broker;
    private static Path secrets;

    @BeforeAll
    static void start() throws Exception {
        broker = new SecuredBroker(folder);
        secrets = Files.write(
                folder.resolve("secrets.properties"),
                List.of("password=" + PASSWORD, "wrong=" + PASSWORD + "x", "store=" + STORE_PASSWORD));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    @Timeout(180)
    void runsWithTheDocumentedRightsAndShowsThePasswordNowhere() throws Exception {
        String job = job("crm", Map.of());
        assertThat(refusal(job))
                .contains("Read on the topic crm.in", "Read on the group crm", "transactional ids with the prefix crm");
        broker.grant(TOPIC, "crm", READ, WRITE, DESCRIBE_CONFIGS);
        broker.grant(GROUP, "crm", READ);
        broker.grant(TRANSACTIONAL_ID, "crm", WRITE);
        assertThat(Outcome.of("check", job).refused())
                .contains(
                        "may not create",
                        "crm.customer.history: cleanup.policy=compact, max.compaction.lag.ms=86400000, with the rights Write");
        broker.grant(TOPIC, "crm", CREATE);
        Path file = Files.writeString(folder.resolve("one.json"), "{\"id\":\"c1\",\"ts\":\"2025-01-01\"}");
        Outcome.of("load", job, file.toString()).succeeded();

        try (JavaProcess run = RetconProcess.start(folder.resolve("run.out"), "run", job)) {
            String web = awaitOutput(run, "http://127.0.0.1:\\d+");
            awaitOutput(run, "1 record read");
            assertThat(pages(web)).allSatisfy(SecuredBrokerIT::assertNoSecret);
            run.signal("TERM");
            assertNoSecret(run.awaitSuccess(LIMIT));
        }
        assertThat(Outcome.of("show", job).succeeded().out()).contains("c1");
        assertThat(folder.resolve(".retcon/crm/retcon.log")).isNotEmptyFile();
        try (Stream<Path> files = Files.walk(folder.resolve(".retcon"))) {
            for (Path kept : files.filter(Files::isRegularFile).toList()) {
                assertNoSecret(Files.readString(kept, ISO_8859_1));
            }
        }
    }

    @Test
    @Timeout(90)
    void runsWithATokenAndASecretFileThatEndsInALineBreak() throws Exception {
        broker.grant(TOPIC, "oauth", READ, WRITE, DESCRIBE_CONFIGS, CREATE);
        broker.grant(GROUP, "oauth", READ);
        broker.grant(TRANSACTIONAL_ID, "oauth", WRITE);
        String job = job("oauth", tokenLogin(PASSWORD + "\n"));
        Path file = Files.writeString(folder.resolve("oauth.json"), "{\"id\":\"c7\",\"ts\":\"2025-01-01\"}");

        Outcome.of("load", job, file.toString()).succeeded();
        Outcome.of("run", job, "--once").succeeded();

        assertThat(Outcome.of("show", job).succeeded().out()).contains("c7");
    }

    @Test
    void aSyncReportsWithoutTheRightToWriteAndNamesTheRightThatItLacks() throws Exception {
        broker.grant(TOPIC, "copy", READ, CREATE);
        Job job = JobFile.read(Path.of(job("copy", Map.of())));
        String topic = job.tables().get(0).outputs().get(0).topic();
        List<String> notices = new ArrayList<>();
        try (Admin admin = Clients.admin(job.kafka());
                TopicTap tap = new TopicTap(job.kafka())) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
            TopicTap.Cursor end = Awaitility.await()
                    .until(() -> tap.end(topic), Optional::isPresent)
                    .orElseThrow();
            new SyncReport(job, "db", notices::add).reached(tap, topic, end);
            assertThat(Syncs.lags(job)).isEmpty();

            broker.grant(GROUP, "copy", READ);
            new SyncReport(job, "db", notices::add).reached(tap, topic, end);
        }

        assertThat(notices).singleElement().asString().contains("Read on the group copy.sync.db");
        assertThat(Syncs.lags(job)).extracting(Syncs.Lag::target).containsExactly("db");
    }

    @Test
    void namesWhatATokenLoginLacks() throws IOException {
        assertThat(refusal(job("no-token", tokenLogin(PASSWORD + "x")))).contains("token server");

        Map<String, String> unlisted = tokenLogin(PASSWORD);
        unlisted.put("sasl.oauthbearer.token.endpoint.url", broker.tokens.url("other"));
        assertThat(refusal(job("unlisted", unlisted))).contains(TokenServer.ALLOWED);
    }

    @Test
    void namesThePlaceForALoginsOwnJar() throws IOException {
        assertThat(refusal(job("module", Map.of("sasl.jaas.config", "com.example.IamLoginModule required;"))))
                .contains("login module", "RETCON_JARS");
        assertThat(refusal(job("handler", Map.of("sasl.client.callback.handler.class", "com.example.IamHandler"))))
                .contains("com.example.IamHandler", "RETCON_JARS");
    }

    @Test
    void namesAWrongPassword() throws IOException {
        assertThat(refusal(job("wrong", Map.of("sasl.jaas.config", login("wrong")))))
                .contains("user name and password");
    }

    @Test
    void namesAReferenceThatNoProviderResolves() throws IOException {
        assertThat(refusal(job("typo", Map.of("sasl.jaas.config", login("pasword")))))
                .contains("No config provider resolves", ":pasword}");
        assertThat(refusal(job("gone", Map.of("ssl.truststore.password", "${file:" + secrets + ".gone:store}"))))
                .contains("config provider", "secrets.properties.gone");
    }

    @Test
    void doesNotQuoteABrokenLogin() throws IOException {
        assertThat(refusal(job("broken", Map.of("sasl.jaas.config", LOGIN + " username=retcon " + PASSWORD + ";"))))
                .contains("sasl.jaas.config");
    }

    @Test
    void namesAStoreThatCannotBeRead() throws IOException {
        assertThat(refusal(job("lost", Map.of("ssl.truststore.location", folder + "/lost.p12"))))
                .contains("lost.p12 cannot be read");
    }

    @Test
    void namesACertificateThatIsNotTrusted() throws IOException {
        Path publicRoots = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");
        Map<String, String> settings =
                Map.of("ssl.truststore.location", publicRoots.toString(), "ssl.truststore.password", "changeit");
        assertThat(refusal(job("untrusted", settings))).contains("TLS handshake");
    }

    @Test
    void namesABrokerThatCannotBeReached() throws IOException {
        String closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            closed = "127.0.0.1:" + socket.getLocalPort();
        }
        assertThat(refusal(job("away", Map.of("bootstrap.servers", closed))))
                .contains("Cannot reach the Kafka broker at " + closed);
    }

    private static String refusal(String job) {
        String message = Outcome.of("run", job, "--once").refused().replaceFirst("^Made the new state folder .*\n", "");
        assertThat(message).hasLineCount(1);
        assertNoSecret(message);
        return message;
    }

    private static void assertNoSecret(String text) {
        assertThat(text).doesNotContain(PASSWORD, STORE_PASSWORD);
    }

    private static String login(String key) {
        return LOGIN + " username=\"retcon\" password=\"${file:" + secrets + ":" + key + "}\";";
    }

    private static Map<String, String> tokenLogin(String secret) throws IOException {
        Path mounted = Files.createTempDirectory(folder, "secret");
        Files.writeString(mounted.resolve("password"), secret);
        return new HashMap<>(Map.of(
                "config.providers", "file,secret",
                "config.providers.secret.class", "org.apache.kafka.common.config.provider.DirectoryConfigProvider",
                "sasl.mechanism", "OAUTHBEARER",
                "sasl.oauthbearer.token.endpoint.url", broker.tokens.url("token"),
                "sasl.login.callback.handler.class",
                        "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler",
                "sasl.jaas.config",
                        SecuredBroker.TOKEN_LOGIN + " clientId=\"retcon\" clientSecret=\"${secret:" + mounted
                                + ":password}\";"));
    }

    private static String job(String name, Map<String, String> changed) throws IOException {
        Map<String, String> kafka = new HashMap<>(broker.connection());
        kafka.put("config.providers", "file");
        kafka.put("config.providers.file.class", "org.apache.kafka.common.config.provider.FileConfigProvider");
        kafka.put("ssl.truststore.password", "${file:" + secrets + ":store}");
        kafka.put("sasl.jaas.config", login("password"));
        kafka.putAll(changed);
        String yaml = """
                name: %s
                target_lag: 1s
                kafka: %s
                tables:
                  customer: {key: [id], inputs: [{topic: %1$s.in, time: ts}]}
                """.formatted(name, JSON.writeValueAsString(kafka));
        return Files.writeString(folder.resolve(name + ".yaml"), yaml).toString();
    }

    /** Every page of Flink's REST API that shows settings, plans or failures. */
    static List<String> pages(String web) throws IOException {
        String job =
                "/jobs/" + JSON.readTree(get(web + "/jobs")).at("/jobs/0/id").asText();
        List<String> paths = new ArrayList<>(
                List.of("/jobmanager/config", "/jobmanager/environment", "/jobmanager/thread-dump", "/taskmanagers"));
        Stream.of("", "/config", "/plan", "/exceptions", "/checkpoints", "/checkpoints/config")
                .forEach(page -> paths.add(job + page));
        paths.add(job + "/jobmanager/config");
        for (JsonNode vertex : JSON.readTree(get(web + job)).path("vertices")) {
            paths.add(job + "/vertices/" + vertex.path("id").asText());
        }
        List<String> pages = new ArrayList<>();
        for (String path : paths) {
            pages.add(get(web + path));
        }
        return pages;
    }

    private static String get(String address) throws IOException {
        try (InputStream page = URI.create(address).toURL().openStream()) {
            return new String(page.readAllBytes(), ISO_8859_1);
        }
    }
}
