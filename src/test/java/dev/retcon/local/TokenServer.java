package dev.retcon.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;

/** An OAuth server for the client {@code retcon}, whose signed token the broker checks against the published key. */
final class TokenServer implements AutoCloseable {
    static final String AUDIENCE = "kafka";

    /** Kafka calls no address that this system property lacks. */
    static final String ALLOWED = "org.apache.kafka.sasl.oauthbearer.allowed.urls";

    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    TokenServer(String secret) throws IOException, GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair keys = generator.generateKeyPair();
        RSAPublicKey key = (RSAPublicKey) keys.getPublic();
        String published = "{\"keys\":[{\"kty\":\"RSA\",\"kid\":\"k\",\"n\":\"%s\",\"e\":\"%s\"}]}"
                .formatted(encode(key.getModulus()), encode(key.getPublicExponent()));
        String granted = "{\"access_token\":\"" + token(keys) + "\"}";
        String login = "Basic " + Base64.getEncoder().encodeToString(("retcon:" + secret).getBytes(UTF_8));
        server.createContext("/keys", exchange -> answer(exchange, 200, published));
        server.createContext("/token", exchange -> {
            boolean known = login.equals(exchange.getRequestHeaders().getFirst("Authorization"));
            answer(exchange, known ? 200 : 401, known ? granted : "{\"error\":\"invalid_client\"}");
        });
        server.start();
        System.setProperty(ALLOWED, url("keys") + "," + url("token"));
    }

    String url(String path) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + path;
    }

    @Override
    public void close() {
        System.clearProperty(ALLOWED);
        server.stop(0);
    }

    private static String token(KeyPair keys) throws GeneralSecurityException {
        long now = Instant.now().getEpochSecond();
        String claims =
                "{\"sub\":\"retcon\",\"aud\":\"%s\",\"iat\":%d,\"exp\":%d}".formatted(AUDIENCE, now, now + 3600);
        String signed =
                encode("{\"alg\":\"RS256\",\"kid\":\"k\"}".getBytes(UTF_8)) + "." + encode(claims.getBytes(UTF_8));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(keys.getPrivate());
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + encode(signature.sign());
    }

    private static String encode(BigInteger number) {
        return encode(number.toByteArray());
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static void answer(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, json.length());
            exchange.getResponseBody().write(json.getBytes(UTF_8));
        }
    }
}
