package dev.retcon.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * What Flink's download holds, put together from Maven's jars: its libraries, its configuration folder and its start
 * scripts. Retcon, Kafka, Jackson, the connector and the State Processor API must all come with the job jar.
 */
final class FlinkDistribution {
    private static final Pattern LIBRARY = Pattern.compile(
            "(flink-(?!connector-kafka|state-processor-api|table|cep|test|.*-tests\\.jar|metrics-prometheus)"
                    + "|commons-(cli|codec|collections|compress|io|lang3|math3|text)-"
                    + "|async-profiler|frocksdbjni|javassist|jsr305|kryo|lz4-java|minlog|objenesis|reflectasm"
                    + "|snakeyaml-engine|snappy-java|slf4j-api|log4j-).*\\.jar");

    private static final String LOGGING = """
            appender.file.type = File
            appender.file.name = file
            appender.file.fileName = ${sys:log.file}
            appender.file.layout.type = PatternLayout
            appender.file.layout.pattern = %d{ISO8601} %-5level %logger{1.} [%thread] %message%n
            rootLogger.level = INFO
            rootLogger.appenderRef.file.ref = file
            logger.kafka.name = org.apache.kafka
            logger.kafka.level = WARN
            """;

    private final Path folder;
    private final Map<String, String> environment;
    private final AtomicInteger starts = new AtomicInteger();

    FlinkDistribution(Path folder, Map<String, String> configuration, Map<String, String> environment) {
        this.folder = folder;
        this.environment = environment;
        List<String> lines = configuration.entrySet().stream()
                .map(option -> option.getKey() + ": '" + option.getValue() + "'")
                .toList();
        try {
            Files.createDirectories(folder);
            Files.write(folder.resolve("config.yaml"), lines);
            Files.writeString(folder.resolve("log4j2.properties"), LOGGING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> libraries() {
        return JavaProcess.ownClassPath().stream()
                .filter(entry ->
                        LIBRARY.matcher(Path.of(entry).getFileName().toString()).matches())
                .toList();
    }

    JavaProcess jobManager() {
        return launcher("jobmanager", "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint")
                .start(List.of("--configDir", folder.toString()));
    }

    JavaProcess taskManager(String id) {
        return launcher("taskmanager", "org.apache.flink.runtime.taskexecutor.TaskManagerRunner")
                .start(List.of("--configDir", folder.toString(), "-D", "taskmanager.resource-id=" + id));
    }

    /** As {@code bin/flink}. */
    JavaProcess client(List<String> arguments) {
        return launcher("client", "org.apache.flink.client.cli.CliFrontend")
                .environment(environment)
                .environment(Map.of("FLINK_CONF_DIR", folder.toString()))
                .start(arguments);
    }

    private JavaProcess.Launcher launcher(String role, String mainClass) {
        String name = starts.incrementAndGet() + "-" + role;
        return JavaProcess.of(mainClass, folder.resolve(name + ".out"))
                .classPath(libraries())
                .options(
                        "-Xms256m",
                        "-Xmx768m",
                        "-XX:MetaspaceSize=256m",
                        "-Dlog4j2.configurationFile=" + folder.resolve("log4j2.properties"),
                        "-Dlog.file=" + folder.resolve(name + ".log"));
    }
}
