package dev.retcon.cluster;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A job that has been submitted to a {@link FlinkCluster}. */
public final class FlinkJob {
    private final FlinkRest rest;
    private final String path;

    FlinkJob(FlinkRest rest, String id) {
        this.rest = rest;
        this.path = "/jobs/" + id;
    }

    /** The complete checkpoint with the highest number, of any job that used this folder. Ask while none runs. */
    public static Optional<Path> newestCheckpoint(Path folder) {
        try (Stream<Path> files = Files.find(folder, 3, (file, attributes) -> file.endsWith("_metadata"))) {
            return files.map(Path::getParent)
                    .max(Comparator.comparingLong(checkpoint ->
                            Long.parseLong(checkpoint.getFileName().toString().substring("chk-".length()))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void checkNotFailed() {
        if (hasFailed()) {
            throw new AssertionError("The job has failed: " + failures().get(0));
        }
    }

    /** Returns where the savepoint is. */
    public String stopWithSavepoint(Path folder) {
        String request = "{\"targetDirectory\":\"" + folder.toUri() + "\"}";
        String id =
                rest.call("POST", path + "/stop", request).path("request-id").asText();
        JsonNode outcome = await("the savepoint")
                .atMost(FlinkCluster.PATIENCE)
                .until(() -> rest.get(path + "/savepoints/" + id).path("operation"), JsonNode::isObject);
        if (!outcome.has("location")) {
            throw new AssertionError("No savepoint was taken: " + outcome);
        }
        return outcome.path("location").asText();
    }

    boolean hasFailed() {
        return rest.get(path + "/status").path("status").asText().equals("FAILED");
    }

    /** The stack traces of all that made the job restart or fail, newest first. */
    List<String> failures() {
        return rest.get(path + "/exceptions")
                .at("/exceptionHistory/entries")
                .valueStream()
                .map(entry -> entry.path("stacktrace").asText())
                .toList();
    }

    /** Without the source of the orders, which always has one subtask. */
    List<Integer> parallelisms() {
        return vertices()
                .filter(vertex -> !vertex.path("name").asText().endsWith("Orders"))
                .map(vertex -> vertex.path("parallelism").asInt())
                .toList();
    }

    JsonNode checkpointSettings() {
        return rest.get(path + "/checkpoints/config");
    }

    /** The sum over all subtasks of the metrics whose names end like this. */
    long metric(String nameEnding) {
        return vertices()
                .map(vertex -> path + "/vertices/" + vertex.path("id").asText() + "/subtasks/metrics")
                .flatMap(metrics -> rest.get(metrics)
                        .valueStream()
                        .map(metric -> metric.path("id").asText())
                        .filter(name -> name.endsWith(nameEnding))
                        .map(name -> rest.get(metrics + "?get=" + URLEncoder.encode(name, StandardCharsets.UTF_8))))
                .mapToLong(answer -> answer.at("/0/sum").asLong())
                .sum();
    }

    private Stream<JsonNode> vertices() {
        return rest.get(path).path("vertices").valueStream();
    }
}
