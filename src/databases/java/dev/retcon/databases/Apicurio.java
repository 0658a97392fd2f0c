package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.FreePort;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.TestBroker;
import io.apicurio.registry.utils.converter.AvroConverter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.storage.Converter;

/** A real schema registry in a process of its own, and a writer and a reader of it that are not Retcon's. */
final class Apicurio implements AutoCloseable {
    private static final Path JAR = Path.of("target/registry/registry-runner.jar");
    private static final Path PYTHON = Path.of("target/reader/bin/python");

    private final Path folder;
    private final String address;
    private final JavaProcess process;

    /** It demands that each new version of a subject is compatible with all others, in both directions. */
    Apicurio(Path folder) throws IOException {
        assertThat(List.of(JAR, PYTHON)).as("what .ci/avro-peers installs").allMatch(Files::exists);
        this.folder = folder;
        int port = FreePort.next();
        address = "http://" + Server.HOST + ":" + port;
        process = JavaProcess.of("io.quarkus.runner.GeneratedMain", folder.resolve("registry.out"))
                .classPath(List.of(JAR.toString()))
                .options(
                        "-Dquarkus.http.host=" + Server.HOST,
                        "-Dquarkus.http.port=" + port,
                        "-Dregistry.enable.sentry=false",
                        "-Dregistry.rules.global.compatibility=FULL_TRANSITIVE")
                .start(List.of());
        await().atMost(Duration.ofSeconds(90))
                .failFast(
                        () -> assertThat(process.isAlive()).as(process::output).isTrue())
                .until(() -> process.output().contains("Listening on"));
    }

    /** Of Confluent's API. */
    String url() {
        return address + "/apis/ccompat/v6";
    }

    void pause() {
        process.signal("STOP");
    }

    void resume() {
        process.signal("CONT");
    }

    /** Apicurio's converter for Kafka Connect, set to Confluent's framing. */
    Converter converter(boolean forKeys) {
        Converter converter = new AvroConverter<>();
        converter.configure(
                Map.of(
                        "apicurio.registry.url", address + "/apis/registry/v2",
                        "apicurio.registry.auto-register", "true",
                        "apicurio.registry.as-confluent", "true",
                        "apicurio.registry.use-id", "contentId",
                        "apicurio.registry.headers.enabled", "false"),
                forKeys);
        return converter;
    }

    /** The rows of an upsert topic as JSON, read by Confluent's Python client. */
    List<String> read(String topic) throws IOException {
        Path rows = folder.resolve("rows.jsonl");
        Path errors = folder.resolve("reader.err");
        Process python = new ProcessBuilder(
                        PYTHON.toString(),
                        "src/databases/read-avro.py",
                        TestBroker.shared().address(),
                        url(),
                        topic)
                .redirectOutput(rows.toFile())
                .redirectError(errors.toFile())
                .start();
        int exitCode = python.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue();
        assertThat(exitCode)
                .as("the reader, after%n%s", Files.readString(errors))
                .isZero();
        return Files.readAllLines(rows);
    }

    @Override
    public void close() {
        process.close();
    }
}
