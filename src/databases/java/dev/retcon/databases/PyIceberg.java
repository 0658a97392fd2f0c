package dev.retcon.databases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retcon.reference.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An Iceberg reader that shares no code with Retcon. A table is a folder, or a name in a catalog. */
final class PyIceberg implements AutoCloseable {
    static final Path PROGRAMS = Path.of("target/iceberg/bin");

    private final Process process;
    private final BufferedReader answers;

    PyIceberg(Map<String, String> catalog) throws IOException {
        assertThat(PROGRAMS).as("what .ci/iceberg-peers installs").exists();
        ProcessBuilder python = new ProcessBuilder(
                        PROGRAMS.resolve("python").toString(),
                        "src/databases/read-iceberg.py",
                        new ObjectMapper().writeValueAsString(catalog))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        python.environment().putAll(Seaweed.VARIABLES);
        process = python.start();
        answers = process.inputReader(UTF_8);
    }

    /** @throws IllegalStateException if the table cannot be read, as before its first commit */
    JsonNode ask(String... question) {
        try {
            process.outputWriter(UTF_8)
                    .append(new ObjectMapper().writeValueAsString(question))
                    .append('\n')
                    .flush();
            JsonNode reply = Json.parse(answers.readLine());
            if (reply.has("failure")) {
                throw new IllegalStateException(reply.get("failure").asText());
            }
            return reply.get("answer");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The rows as JSON objects, in which a decimal is text. */
    List<String> rows(String table) {
        return ask("rows", table).valueStream().map(Json::write).toList();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
