package dev.retcon.input.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.retcon.config.RegistrySettings;
import dev.retcon.config.secret.Secret;
import dev.retcon.engine.model.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to a registry. They are rare, so each one reads the secrets and key stores again, and so picks up
 * rotated ones. {@code HttpClient} is not used because its thread cannot be stopped, and would outlive the job on a
 * cluster.
 */
record RegistryHttp(RegistrySettings settings) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** How long a request is retried, which is enough for a registry to elect a new leader. Then the caller fails. */
    private static final Duration PATIENCE = Duration.ofSeconds(8);

    private static final int FIRST_PAUSE_MILLIS = 100;
    private static final int LONGEST_ANSWER = 16 << 20;
    private static final int LONGEST_MESSAGE = 400;

    /** @param body missing if it is no JSON */
    record Answer(int status, JsonNode body) {
        boolean isOk() {
            return status == HttpURLConnection.HTTP_OK;
        }

        /** Whether a registry says that it lacks something. A bare 404 may be a proxy's, or a wrong url's. */
        boolean isAbsent() {
            return status == HttpURLConnection.HTTP_NOT_FOUND
                    && body.path("error_code").asInt() / 100 == status;
        }

        @Override
        public String toString() {
            String message = StringUtils.left(body.path("message").asText(), LONGEST_MESSAGE);
            return "HTTP " + status + (message.isEmpty() ? "" : ": " + message.replaceAll("\\p{Cc}", " "));
        }
    }

    /**
     * Sends a GET, or a POST if there is a schema to send.
     *
     * @throws RegistryDown if the registry gives no answer, or only server errors
     * @throws Refusal if it refuses the login, or is not trusted
     */
    Answer ask(String path, @Nullable String schema) {
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause *= 2) {
            String cause;
            try {
                Answer answer = send(path, schema);
                if (answer.status() < 500 && answer.status() != 408 && answer.status() != 429) {
                    return admitted(answer);
                }
                cause = answer.toString();
            } catch (IOException e) {
                if (ExceptionUtils.indexOfType(e, CertificateException.class) >= 0) {
                    throw new Refusal("The certificate of the schema registry at " + settings.url() + " is not trusted,"
                            + " or is for another host. Check ssl.truststore.location under schema_registry.");
                }
                cause = e.getClass().getSimpleName() + ": " + e.getMessage();
            }
            if (PATIENCE.minusMillis(pause).toNanos() < System.nanoTime() - start
                    || Thread.currentThread().isInterrupted()) {
                throw new RegistryDown(settings.url(), cause);
            }
            Utils.sleep(pause);
        }
    }

    private Answer admitted(Answer answer) {
        if (answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED
                || answer.status() == HttpURLConnection.HTTP_FORBIDDEN) {
            throw new Refusal(
                    "The schema registry at " + settings.url() + " refuses the login (HTTP " + answer.status()
                            + "). Check username and password, or token, and any headers under schema_registry, and that user's rights.");
        }
        return answer;
    }

    private Answer send(String path, @Nullable String schema) throws IOException {
        HttpURLConnection request = open(path);
        try {
            if (schema != null) {
                request.setDoOutput(true);
                request.setRequestProperty("Content-Type", "application/vnd.schemaregistry.v1+json");
                try (OutputStream body = request.getOutputStream()) {
                    JSON.writeValue(body, Map.of("schema", schema));
                }
            }
            int status = request.getResponseCode();
            try (InputStream body = status < 400 ? request.getInputStream() : request.getErrorStream()) {
                return new Answer(status, parse(body == null ? new byte[0] : body.readNBytes(LONGEST_ANSWER)));
            }
        } finally {
            request.disconnect();
        }
    }

    private static JsonNode parse(byte[] body) throws IOException {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }

    private HttpURLConnection open(String path) throws IOException {
        HttpURLConnection request =
                (HttpURLConnection) URI.create(settings.url() + path).toURL().openConnection();
        request.setConnectTimeout((int) PATIENCE.toMillis());
        request.setReadTimeout((int) PATIENCE.toMillis());
        // A redirect could take the login to another host.
        request.setInstanceFollowRedirects(false);
        request.setRequestProperty("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        Map<String, String> options = new HashMap<>();
        for (Map.Entry<String, Secret> option : settings.options().entrySet()) {
            options.put(option.getKey(), option.getValue().reveal());
        }
        options.forEach((name, value) -> {
            if (name.startsWith(RegistrySettings.HEADER)) {
                request.setRequestProperty(name.substring(RegistrySettings.HEADER.length()), headerValue(value));
            }
        });
        String login = login(options);
        if (login != null) {
            request.setRequestProperty("Authorization", login);
        }
        if (request instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(sockets(options));
        }
        return request;
    }

    /** Checks the value here, because the JDK's own complaint would quote it. */
    private static String headerValue(String given) {
        if (!given.strip().matches("\\p{Print}+")) {
            throw new Refusal("A value of headers under schema_registry holds a line break, or a character that is not"
                    + " ASCII. Give the value alone.");
        }
        return given.strip();
    }

    private static @Nullable String login(Map<String, String> options) {
        String token = options.get("token");
        if (token == null) {
            byte[] pair = (options.get("username") + ":" + options.get("password")).getBytes(UTF_8);
            return options.containsKey("username")
                    ? "Basic " + Base64.getEncoder().encodeToString(pair)
                    : null;
        }
        // The JDK's own complaint about a bad header would quote the token.
        if (!token.strip().matches("\\p{Graph}+")) {
            throw new Refusal("The token under schema_registry holds a space or a line break. Give the token alone.");
        }
        return "Bearer " + token.strip();
    }

    private static SSLSocketFactory sockets(Map<String, String> options) {
        try (DefaultSslEngineFactory tls = new DefaultSslEngineFactory()) {
            tls.configure(new ConfigDef().withClientSslSupport().parse(options));
            return tls.sslContext().getSocketFactory();
        } catch (KafkaException e) {
            throw new Refusal("The ssl settings under schema_registry cannot be used: " + e.getMessage());
        }
    }
}
