package dev.retcon.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The job jar holds what a Flink cluster lacks, and nothing that a cluster has or has no use for. */
class JobJarIT {
    private static final Path PATH = Path.of("target/retcon-job.jar");

    @AutoClose
    private final JarFile jar = new JarFile(PATH.toFile());

    private final List<String> files = jar.stream()
            .filter(entry -> !entry.isDirectory())
            .map(JarEntry::getName)
            .toList();

    JobJarIT() throws IOException {}

    @Test
    void startsAtJobMain() throws IOException {
        assertThat(jar.getManifest().getMainAttributes().getValue("Main-Class")).isEqualTo("dev.retcon.JobMain");
        assertThat(jar.getEntry("dev/retcon/JobMain.class")).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org/apache/flink/connector/kafka/sink/KafkaSink.class",
                "org/apache/flink/state/api/SavepointReader.class",
                "org/apache/kafka/common/security/scram/ScramLoginModule.class",
                "net/jpountz/lz4/LZ4Factory.class",
                "com/github/luben/zstd/Zstd.class",
                "org/xerial/snappy/Snappy.class",
                "com/fasterxml/jackson/core/JsonParser.class",
                "com/github/difflib/DiffUtils.class",
                "dev/retcon/shaded/snakeyaml/v2/api/Load.class",
                "dev/retcon/shaded/avro/Schema.class",
                "META-INF/LICENSE",
                "META-INF/NOTICE"
            })
    void holds(String file) {
        assertThat(jar.getEntry(file)).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dev/retcon/cli/",
                "dev/retcon/local/",
                "dev/retcon/input/files/",
                "dev/retcon/sync/",
                "org/postgresql/",
                "org/apache/flink/runtime/",
                "org/apache/flink/core/",
                "org/apache/flink/connector/base/",
                "org/rocksdb/",
                "org/snakeyaml/",
                "kafka/server/",
                "scala/",
                "picocli/",
                "org/slf4j/",
                "org/apache/logging/",
                "log4j"
            })
    void lacks(String prefix) {
        assertThat(files.stream().filter(file -> file.startsWith(prefix))).isEmpty();
    }

    @Test
    void mergesServices() throws IOException {
        JarEntry factories = jar.getJarEntry("META-INF/services/org.apache.flink.table.factories.Factory");
        assertThat(new String(jar.getInputStream(factories).readAllBytes(), StandardCharsets.UTF_8))
                .contains("UpsertKafkaDynamicTableFactory", "org.apache.flink.state.table.");
    }

    @Test
    void staysSlim() throws IOException {
        assertThat(Files.size(PATH)).isLessThan(30_000_000);
    }
}
