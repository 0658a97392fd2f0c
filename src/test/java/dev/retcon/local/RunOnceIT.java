package dev.retcon.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RunOnceIT {
    /** Flink would keep files this small inside the checkpoint's metadata, where nothing could go wrong with them. */
    private static final String STATE_IN_FILES =
            "flink: {execution.checkpointing.data-inline-threshold: 0}\n" + TestJob.CUSTOMERS;

    private final TestBroker broker = TestBroker.shared();

    @TempDir
    Path folder;

    @Test
    void endsOnATransactionalInputAndThenStartsNoFlink() {
        TestJob job = new TestJob(folder, TestJob.CUSTOMERS);
        broker.createTopic(job.topic("in"), 3, Map.of());
        try (KafkaProducer<byte[], byte[]> producer = broker.transactionalProducer()) {
            send(producer, job, change(1), change(2), "not JSON");
            producer.commitTransaction();
            send(producer, job, change(3));
            producer.abortTransaction();
        }
        assertThat(job.command("status").succeeded().out()).contains("3 records behind");

        assertThat(job.runOnce().out()).contains("3 records read", "1 rejected");

        assertThat(job.rows("customer.history")).hasSize(2);
        assertThat(job.command("status").succeeded().out()).contains("caught up", "malformed");
        assertThat(job.runOnce().out()).contains("Nothing new");
        assertThat(job.stateFolder().resolve("checkpoints/2")).doesNotExist();
    }

    @Test
    void keepsOnlyTheFilesItNeedsAndSurvivesAMoveAndABadSavepoint() throws IOException {
        TestJob job = new TestJob(folder, STATE_IN_FILES);
        job.send(change(1));
        job.runOnce();
        Path checkpoints = job.stateFolder().resolve("checkpoints");
        Path orphan = Files.writeString(checkpoints.resolve("1/shared/left-by-a-kill"), "");
        Path unfinished = Files.createDirectories(checkpoints.resolve("7/chk-99"));
        Path notASavepoint = Files.writeString(folder.resolve("_metadata"), "something else");
        assertThat(job.command("run", "--once", "--from", notASavepoint.toString())
                        .refused())
                .contains("savepoint");

        job.send(change(3));
        job.runOnce();
        assertThat(orphan).doesNotExist();
        assertThat(unfinished).doesNotExist();

        Path original = job.stateFolder();
        List<Path> originalFiles = files(original);
        job.edit("state_dir: a copy\n" + STATE_IN_FILES);
        FileUtils.copy(flinkPath(original), flinkPath(job.stateFolder()), false);
        job.send(change(2));
        job.runOnce();
        assertThat(files(original)).isEqualTo(originalFiles).anyMatch(file -> file.getParent()
                .endsWith("shared"));

        FileUtils.deleteDirectory(original.toFile());
        job.send(change(4));
        job.runOnce();
        assertThat(job.rows("customer.history")).hasSize(4);
        assertThat(job.rows("customer.current")).containsExactly("{\"id\":\"c1\",\"n\":4}");
        assertThat(files(job.stateFolder()))
                .filteredOn(file -> file.endsWith("_metadata"))
                .hasSize(1);
    }

    @Test
    void aSignalShowsInTheExitCodeAndInStatus() {
        TestJob job = new TestJob(folder, TestJob.CUSTOMERS);
        job.send(change(1));

        try (JavaProcess run =
                RetconProcess.start(folder.resolve("run.out"), "run", job.file().toString(), "--once")) {
            RetconProcess.awaitOutput(run, "web UI");
            run.signal("TERM");

            assertThat(run.awaitExit(RetconProcess.LIMIT)).as(run.output()).isEqualTo(143);
        }
        assertThat(job.command("status").succeeded().out()).contains("stopped by a signal");
    }

    private static String change(int day) {
        return "{\"id\":\"c1\",\"ts\":\"2025-01-0%d\",\"n\":%d}".formatted(day, day);
    }

    private static void send(KafkaProducer<byte[], byte[]> producer, TestJob job, String... values) {
        producer.beginTransaction();
        for (int i = 0; i < values.length; i++) {
            var unused = producer.send(new ProducerRecord<>(job.topic("in"), i % 2, null, values[i].getBytes(UTF_8)));
        }
        producer.flush();
    }

    private static List<Path> files(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static org.apache.flink.core.fs.Path flinkPath(Path path) {
        return new org.apache.flink.core.fs.Path(path.toUri());
    }
}
