package dev.retcon.input.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retcon.config.InvalidJobFile;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Refusal;
import dev.retcon.testkit.MemoryRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins, TLS and outages. */
class SchemaRegistryTest {
    private static final String SECRET = "plum-harbour";

    @AutoClose
    private final MemoryRegistry registry = new MemoryRegistry();

    @TempDir
    Path folder;

    @Test
    void aLoginComesFromAProviderAndFollowsItsFile() throws Exception {
        Path file = Files.writeString(folder.resolve("secrets"), "key=one\n");
        String secret = "'${file:" + file + ":key}'";
        client("url: '" + registry.url() + "/', username: me, password: " + secret)
                .greet();
        SchemaRegistry bearer = client("url: '" + registry.url() + "', token: " + secret);
        bearer.greet();
        Files.writeString(file, "key=two\n");
        bearer.greet();
        assertThat(registry.logins()).containsExactly("Basic bWU6b25l", "Bearer one", "Bearer two");

        registry.failWith(401);
        assertThatThrownBy(() -> client("url: '" + registry.url() + "', token: " + SECRET)
                        .register("s", "\"int\""))
                .hasMessageContaining("refuses the login")
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void headersAreSentAndNeverShown() throws Exception {
        Path file = Files.writeString(folder.resolve("secrets"), "pool=pool-7\n");
        String url = "url: '" + registry.url() + "', token: t, ";
        client(url + "headers: {target-sr-cluster: lsrc-1, Confluent-Identity-Pool-Id: '${file:" + file + ":pool}'}")
                .greet();
        assertThat(registry.headers("target-sr-cluster")).containsExactly("lsrc-1");
        assertThat(registry.headers("Confluent-Identity-Pool-Id")).containsExactly("pool-7");
        assertThat(registry.logins()).containsExactly("Bearer t");

        assertThatThrownBy(client(url + "headers: {X-Key: \"" + SECRET + "\\nmore\"}")::greet)
                .hasMessageContaining("line break")
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void aCertificateMustBeTrusted() throws Exception {
        Path store = folder.resolve("registry.p12");
        try (MemoryRegistry secure = new MemoryRegistry(selfSigned(store))) {
            String url = "url: '" + secure.url() + "'";
            assertThatThrownBy(client(url)::greet).isInstanceOf(Refusal.class).hasMessageContaining("not trusted");
            String trusting = url + ", ssl.truststore: {location: '" + store + "', password: " + SECRET;
            assertThatThrownBy(client(trusting + "x}")::greet)
                    .hasMessageContaining("registry.p12")
                    .hasMessageNotContaining(SECRET);
            assertThat(client(trusting + "}").register("s", "\"int\"").number()).isEqualTo(1);
        }
    }

    @Test
    void aShortOutageIsWaitedOut() {
        SchemaId id = new SchemaId.Numbered(registry.add("s", "\"int\""));
        registry.failWith(503);
        CompletableFuture<SchemaRegistry.Registered> fetched = CompletableFuture.supplyAsync(
                () -> client("url: '" + registry.url() + "'").fetch(id, "s"));
        await().until(() -> registry.logins().size() > 1);
        registry.failWith(0);
        assertThat(fetched.join().texts()).containsExactly("\"int\"");
    }

    @Test
    void aWrongPathIsNotAnUnknownSchema() {
        SchemaRegistry wrong = client("url: '" + registry.url() + "/wrong'");
        assertThatThrownBy(() -> wrong.fetch(new SchemaId.Numbered(1), "s")).hasMessageContaining("Check the url");
        assertThatThrownBy(() -> wrong.fetch(new SchemaId.Guid(MemoryRegistry.guidOf(1)), "s"))
                .hasMessageContaining("Check the url");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        token: plum-harbour                                 | needs url
        url: 'http://me:plum-harbour@127.0.0.1'             | no login in it
        url: '127.0.0.1:8081'                               | one url such as
        url: 'http://127.0.0.1', password: plum-harbour     | username with password
        url: 'http://127.0.0.1', headers: plum-harbour      | takes only url
        url: 'http://127.0.0.1', token: a,plum-harbour      | takes only url
        """)
    void aSlipIsNamedWithoutQuotingIt(String settings, String advice) {
        assertThatThrownBy(() -> client(settings))
                .isInstanceOf(InvalidJobFile.class)
                .hasMessageContaining(advice)
                .hasMessageNotContaining(SECRET);
    }

    private SchemaRegistry client(String settings) {
        String job = """
            name: j
            kafka:
              config.providers: file
              config.providers.file.class: org.apache.kafka.common.config.provider.FileConfigProvider
            schema_registry: {%s}
            tables: {t: {key: id, inputs: {topic: in, time: t, rows: full}}}
            """.formatted(settings);
        return new SchemaRegistry(JobFile.parse(job, folder, Map.of()).registry());
    }

    private static SSLContext selfSigned(Path store) throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process making = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=registry",
                        "-ext",
                        "SAN=ip:127.0.0.1",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        SECRET)
                .start();
        assertThat(making.waitFor()).isZero();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(store.toFile(), SECRET.toCharArray()), SECRET.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        return tls;
    }
}
