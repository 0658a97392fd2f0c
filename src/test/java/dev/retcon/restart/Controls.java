package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What a state folder's owner can do to a local run through Flink's REST API. */
final class Controls implements AutoCloseable {
    private static final Pattern WEB_UI = Pattern.compile("web UI: (http://\\S+) .* the header in (.*)\\)\n");
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String[] header;
    private final String job;
    private final List<HttpURLConnection> connections = new CopyOnWriteArrayList<>();

    /** Waits until the run whose messages these are has all its tasks running. */
    Controls(Supplier<String> messages) throws Exception {
        await().atMost(PATIENCE).until(() -> WEB_UI.matcher(messages.get()).find());
        MatchResult web = WEB_UI.matcher(messages.get()).results().findFirst().orElseThrow();
        header = Files.readString(Path.of(web.group(2))).strip().split(": ", 2);
        job = web.group(1) + "/jobs/"
                + ask(web.group(1) + "/jobs", null).at("/jobs/0/id").asText();
        await().atMost(PATIENCE).until(this::isRunning);
    }

    /** Takes a canonical savepoint. Flink commits nothing for it until the next checkpoint. */
    String savepoint(Path folder) throws Exception {
        return locationOf(ask(
                job + "/savepoints", Map.of("target-directory", folder.toUri().toString())));
    }

    /** Drains and ends the job, and commits the savepoint's transactions. */
    String stopWithSavepoint(Path folder) throws Exception {
        return locationOf(
                ask(job + "/stop", Map.of("targetDirectory", folder.toUri().toString(), "drain", true)));
    }

    /** Takes any outcome, since the job may not live through it. */
    void askForCheckpoint() throws IOException {
        outcomeOf("checkpoints", ask(job + "/checkpoints", Map.of("checkpointType", "CONFIGURED")));
    }

    @Override
    public void close() {
        connections.forEach(HttpURLConnection::disconnect);
    }

    /** Runs the job until it has committed its input, and returns a savepoint from which it then stops. */
    static String savepointOf(Story story, Path folder) throws Exception {
        story.job.runOnce();
        try (var run = story.job.start();
                Controls controls = new Controls(run::messages)) {
            return controls.savepoint(folder);
        }
    }

    /** A job that is still being set up has no tasks, and a vertex counts as running with only some of its own. */
    private boolean isRunning() throws IOException {
        JsonNode vertices = ask(job, null).path("vertices");
        for (JsonNode vertex : vertices) {
            if (vertex.at("/tasks/RUNNING").asInt() < vertex.path("parallelism").asInt()) {
                return false;
            }
        }
        return !vertices.isEmpty();
    }

    private String locationOf(JsonNode request) {
        JsonNode outcome = outcomeOf("savepoints", request);
        assertThat(outcome.has("location")).as(outcome.toString()).isTrue();
        return outcome.path("location").asText();
    }

    private JsonNode outcomeOf(String operations, JsonNode request) {
        String address =
                job + "/" + operations + "/" + request.path("request-id").asText();
        return await().atMost(PATIENCE).until(() -> ask(address, null).path("operation"), JsonNode::isObject);
    }

    /** A GET, or a POST of the body. */
    private JsonNode ask(String address, Map<String, ?> body) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(address).toURL().openConnection();
        connections.add(connection);
        connection.setRequestProperty(header[0], header[1]);
        if (body != null) {
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(true);
            JSON.writeValue(connection.getOutputStream(), body);
        }
        return JSON.readTree(connection.getInputStream());
    }
}
