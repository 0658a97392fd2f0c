package dev.retcon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.SSLContext;

/**
 * Confluent's API in this process, for what a real registry cannot be made to do, and where none is installed. Each
 * subject has ids of its own, as in some registries. {@code AvroRegistryIT} runs against a real one.
 */
public final class MemoryRegistry implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, Object> ABSENT = Map.of("error_code", 40403, "message", "Not found");

    private final HttpServer server;
    private final List<Map<String, Object>> schemas = new ArrayList<>();
    private final Map<String, List<Integer>> subjects = new HashMap<>();
    private final List<Headers> headers = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();
    private int failure;

    public MemoryRegistry() {
        this(null);
    }

    /** @param tls null for plain HTTP */
    public MemoryRegistry(SSLContext tls) {
        try {
            InetSocketAddress loopback = new InetSocketAddress("127.0.0.1", 0);
            server = tls == null ? HttpServer.create(loopback, 0) : HttpsServer.create(loopback, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        server.createContext("/", this::answer);
        server.start();
    }

    public static UUID guidOf(int id) {
        return new UUID(7, id);
    }

    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    /** Gives the id. */
    public int add(String subject, String schema) {
        return add(subject, Map.of("schema", schema));
    }

    /** @param body what a fetch answers */
    public synchronized int add(String subject, Map<String, Object> body) {
        schemas.add(body);
        subjects.computeIfAbsent(subject, first -> new ArrayList<>()).add(schemas.size());
        return schemas.size();
    }

    public synchronized String schema(int id) {
        return (String) schemas.get(id - 1).get("schema");
    }

    /** As after a hard delete, no fetch finds it. */
    public synchronized void forget(int id) {
        schemas.set(id - 1, ABSENT);
    }

    /** The ids of its versions. */
    public synchronized List<Integer> ids(String subject) {
        return List.copyOf(subjects.getOrDefault(subject, List.of()));
    }

    /** Answers every request with this status and no body; 0 ends that. */
    public synchronized void failWith(int status) {
        failure = status;
    }

    /** The {@code Authorization} header of each request so far. */
    public synchronized List<String> logins() {
        return headers("Authorization");
    }

    public synchronized List<String> headers(String name) {
        return headers.stream().map(sent -> sent.getFirst(name)).toList();
    }

    /** The path and query of each request so far. */
    public synchronized List<String> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private synchronized void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            headers.add(exchange.getRequestHeaders());
            requests.add(exchange.getRequestURI().toString());
            String schema =
                    JSON.readTree(exchange.getRequestBody()).path("schema").asText();
            Object body = failure != 0 ? null : route(exchange.getRequestURI().getPath(), schema);
            if (body == null) {
                exchange.sendResponseHeaders(failure != 0 ? failure : 404, -1);
                return;
            }
            byte[] bytes = JSON.writeValueAsString(body).getBytes(UTF_8);
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(body == ABSENT ? 404 : 200, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    /** Null for an unknown path. */
    private Object route(String path, String schema) {
        String[] parts = path.split("/");
        if (path.equals("/schemas/types")) {
            return List.of("AVRO");
        } else if (path.startsWith("/schemas/")) {
            long id = parts[2].equals("ids")
                    ? Long.parseLong(parts[3])
                    : UUID.fromString(parts[3]).getLeastSignificantBits();
            return id >= 1 && id <= schemas.size() ? schemas.get((int) id - 1) : ABSENT;
        } else if (path.startsWith("/compatibility/")) {
            return ids(parts[3]).isEmpty() ? ABSENT : Map.of("is_compatible", true);
        } else if (!path.startsWith("/subjects/")) {
            return null;
        }
        List<Integer> ids = ids(parts[2]);
        if (parts.length == 5) {
            int version = Integer.parseInt(parts[4]);
            return version > ids.size() ? ABSENT : schemas.get(ids.get(version - 1) - 1);
        }
        int known =
                ids.stream().filter(id -> schema(id).equals(schema)).findFirst().orElse(0);
        if (known == 0 && parts.length == 3) {
            return ABSENT;
        }
        return Map.of("id", known != 0 ? known : add(parts[2], schema));
    }
}
