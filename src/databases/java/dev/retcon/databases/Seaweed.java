package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.FreePort;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** SeaweedFS on the loopback address, as an S3 server with a REST catalog. */
final class Seaweed implements AutoCloseable {
    /** They keep clients from asking a cloud's metadata service, and from sending checksums that this server refuses. */
    static final Map<String, String> VARIABLES =
            Map.of("AWS_EC2_METADATA_DISABLED", "true", "AWS_REQUEST_CHECKSUM_CALCULATION", "when_required");

    static final String SECRET = "secret-of-the-bucket";

    private static final String WEED =
            PyIceberg.PROGRAMS.resolve("weed").toAbsolutePath().toString();
    private static final String USER = "retcon";

    private final Map<String, Integer> ports = new HashMap<>();
    private final Process process;

    Seaweed(Path folder) throws Exception {
        List<String> line = new ArrayList<>(List.of(
                WEED,
                "server",
                "-dir=" + folder,
                "-ip=" + Server.HOST,
                "-ip.bind=" + Server.HOST,
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=30",
                "-s3"));
        for (String part : List.of("master", "volume", "filer", "s3")) {
            ports.put(part + ".port", FreePort.next());
            ports.put(part + ".port.grpc", FreePort.next());
        }
        ports.put("s3.port.iceberg", FreePort.next());
        ports.forEach((option, port) -> line.add("-" + option + "=" + port));
        ProcessBuilder weed = new ProcessBuilder(line)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        weed.environment().putAll(Map.of("AWS_ACCESS_KEY_ID", USER, "AWS_SECRET_ACCESS_KEY", SECRET));
        process = weed.start();
        try {
            await().atMost(Duration.ofSeconds(60))
                    .ignoreExceptions()
                    .untilAsserted(() -> new Socket(Server.HOST, ports.get("s3.port.iceberg")).close());
            Process shell = new ProcessBuilder(
                            WEED, "shell", "-master=" + address("master"), "-filer=" + address("filer"))
                    .start();
            // The catalog uses the bucket of this name unless a path names another.
            shell.outputWriter()
                    .append("s3tables.bucket -create -name warehouse -account 000000000000\n")
                    .close();
            assertThat(shell.inputReader().lines()).anyMatch(said -> said.contains("bucket/warehouse"));
        } catch (Exception | AssertionError e) {
            close();
            throw e;
        }
    }

    String catalog() {
        return "http://" + Server.HOST + ":" + ports.get("s3.port.iceberg");
    }

    /** Iceberg's properties, for Java and for Python. */
    Map<String, String> properties() {
        return Map.of(
                "uri",
                catalog(),
                "s3.endpoint",
                "http://" + Server.HOST + ":" + ports.get("s3.port"),
                "s3.access-key-id",
                USER,
                "s3.secret-access-key",
                SECRET,
                "s3.path-style-access",
                "true",
                "s3.chunked-encoding-enabled",
                "false",
                "s3.region",
                "us-east-1",
                "client.region",
                "us-east-1");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private String address(String part) {
        return Server.HOST + ":" + ports.get(part + ".port") + "." + ports.get(part + ".port.grpc");
    }
}
