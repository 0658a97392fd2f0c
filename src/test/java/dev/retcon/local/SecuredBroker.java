package dev.retcon.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.KafkaSettings;
import dev.retcon.kafka.client.Clients;
import dev.retcon.local.broker.EmbeddedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler;
import org.awaitility.Awaitility;

/** A broker with TLS, SASL and an authorizer. The user {@code retcon} has only the rights that a test grants. */
final class SecuredBroker implements AutoCloseable {
    static final String PASSWORD = "plum-harbour-4711";
    static final String STORE_PASSWORD = "store-lantern-0815";
    static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";

    static final String TOKEN_LOGIN = "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required";

    final TokenServer tokens = new TokenServer(PASSWORD);
    private final Path store;
    private final EmbeddedBroker broker;
    private final Admin admin;

    SecuredBroker(Path folder) throws Exception {
        store = folder.resolve("broker.p12");
        makeCertificate();
        String listener = "listener.name.client.";
        Map<String, String> secured = new HashMap<>(Map.of(
                "listener.security.protocol.map",
                "CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms",
                "PLAIN,OAUTHBEARER",
                listener + "oauthbearer.sasl.jaas.config",
                TOKEN_LOGIN + ";",
                listener + "oauthbearer.sasl.server.callback.handler.class",
                OAuthBearerValidatorCallbackHandler.class.getName(),
                listener + "plain.sasl.jaas.config",
                LOGIN + " user_admin=\"admin\" user_retcon=\"" + PASSWORD + "\";",
                listener + "ssl.keystore.location",
                store.toString(),
                listener + "ssl.keystore.password",
                STORE_PASSWORD,
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users",
                "User:admin;User:ANONYMOUS"));
        secured.put("sasl.oauthbearer.jwks.endpoint.url", tokens.url("keys"));
        secured.put("sasl.oauthbearer.expected.audience", TokenServer.AUDIENCE);
        broker = EmbeddedBroker.start(folder.resolve("broker"), 0, secured);
        Map<String, String> settings = new HashMap<>(connection());
        settings.put("ssl.truststore.password", STORE_PASSWORD);
        settings.put("sasl.jaas.config", LOGIN + " username=\"admin\" password=\"admin\";");
        admin = Clients.admin(new KafkaSettings(settings, Map.of(), Map.of()));
    }

    /** A client's settings, without its secrets. */
    Map<String, String> connection() {
        return Map.of(
                "bootstrap.servers",
                broker.address(),
                "security.protocol",
                "SASL_SSL",
                "sasl.mechanism",
                "PLAIN",
                "ssl.truststore.location",
                store.toString());
    }

    /** Grants rights on all names with a prefix. */
    void grant(ResourceType type, String prefix, AclOperation... rights) throws Exception {
        for (AclOperation right : rights) {
            AclBinding binding = new AclBinding(
                    new ResourcePattern(type, prefix, PatternType.PREFIXED),
                    new AccessControlEntry("User:retcon", "*", right, AclPermissionType.ALLOW));
            admin.createAcls(List.of(binding)).all().get();
            Awaitility.await().pollDelay(Duration.ZERO).until(() -> admin.describeAcls(binding.toFilter())
                    .values()
                    .get()
                    .contains(binding));
        }
    }

    @Override
    public void close() {
        admin.close();
        broker.close();
        tokens.close();
    }

    private void makeCertificate() throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "SAN=ip:127.0.0.1"));
        command.addAll(List.of("-keystore", store.toString(), "-storepass", STORE_PASSWORD));
        Process keytool = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(keytool.waitFor()).as("keytool's exit code").isZero();
    }
}
