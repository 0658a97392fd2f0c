package dev.retcon.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.retcon.cli.Main;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Topics;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands as processes with little memory or disk, on input that is far larger than that. */
class ShortageStress {
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final String TABLE = "{key: [id], time_type: number, outputs: [{rows: history}],"
            + " inputs: [{topic: '@NAME.in', time: t, exclude: [pad]}]}";

    @TempDir
    Path folder;

    private int commands;

    @Test
    void aJobTakesPackedRecordsAndEndlessNamesAndShowExportsMoreThanItsHeap() throws Exception {
        TestJob job = new TestJob(folder, "tables: {t: " + TABLE + "}");
        Topics.prepare(job.job());
        byte[] large = ("{\"id\":\"packed\",\"t\":1,\"pad\":\"" + "x".repeat(4_000_000) + "\"}").getBytes(UTF_8);
        try (var producer = Clients.producer(TestBroker.shared().settings().with(Map.of("compression.type", "zstd")))) {
            for (int i = 0; i < 200; i++) {
                producer.send(new ProducerRecord<>(job.topic("in"), large)).get();
            }
        }
        job.sendTo(job.topic("in"), lines(30_000, i -> "{\"id\":\"names\",\"t\":1,\"f" + i + "\":1}"));
        job.sendTo(
                job.topic("in"),
                lines(100_000, i -> "{\"id\":\"k" + i + "\",\"t\":1,\"v\":\"" + "v".repeat(1_000) + "\"}"));

        retcon("400m", "run", job.file(), "--once").awaitSuccess(LIMIT);
        String shown = retcon("64m", "show", job.file(), "--format", "jsonl").awaitSuccess(LIMIT);

        List<String> rows = shown.lines().filter(line -> line.startsWith("{")).toList();
        assertThat(rows.size()).isEqualTo(100_002);
        assertThat(rows.get(100_000)).contains("\"names\"", "\"_too_large\":true");
    }

    @Test
    void aHundredTablesRunWithDefaultSettings() throws Exception {
        TestJob job = new TestJob(
                folder,
                lines(100, i -> "  t" + i + ": " + TABLE).stream().collect(Collectors.joining("\n", "tables:\n", "")));
        job.send("{\"id\":\"a\",\"t\":1}");

        assertThat(retcon("2g", "run", job.file(), "--once").awaitSuccess(LIMIT))
                .doesNotContain("fail");

        assertThat(job.rows("t99.history")).hasSize(1);
    }

    @Test
    void aPreviewThatIsShortOfMemorySaysSo() throws IOException {
        TestJob job = new TestJob(folder, "tables: {t: " + TABLE + "}");
        Path file = Files.write(
                folder.resolve("in.jsonl"), lines(400_000, i -> "{\"id\":\"k" + i + "\",\"t\":1,\"v\":" + i + "}"));

        JavaProcess preview = retcon("48m", "preview", job.file(), file);

        assertThat(preview.awaitExit(Duration.ofMinutes(1))).isOne();
        assertThat(preview.output()).contains("ran out of memory", "-Xmx");
    }

    @Test
    void aFullDiskIsNamedAndAllGoesOnOnceThereIsRoom() throws Exception {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        assumeTrue(
                succeeds("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk.toString()),
                "Only root can make a small disk");
        try {
            Path job = Files.writeString(
                    folder.resolve("job.yaml"),
                    "name: j\nstate_dir: disk/j\ntables: {t: " + TABLE.replace("@NAME", "j") + "}");
            Random random = new Random(1);
            Path file = Files.write(folder.resolve("in.jsonl"), lines(1_000, i -> {
                byte[] noise = new byte[9_000];
                random.nextBytes(noise);
                return "{\"id\":\"k" + i + "\",\"t\":1,\"pad\":\""
                        + Base64.getEncoder().encodeToString(noise) + "\"}";
            }));

            for (Object[] command : new Object[][] {{"load", job, file}, {"status", job}, {"run", job, "--once"}}) {
                JavaProcess process = retcon("1g", command);
                assertThat(process.awaitExit(LIMIT)).as(process.output()).isOne();
                assertThat(process.output()).contains(disk.toString(), "is full");
            }
            assertThat(succeeds("mount", "-o", "remount,size=400m", disk.toString()))
                    .isTrue();

            assertThat(retcon("1g", "load", job, file).awaitSuccess(LIMIT)).contains("1,000 records");
        } finally {
            succeeds("umount", "--lazy", disk.toString());
        }
    }

    private JavaProcess retcon(String heap, Object... arguments) {
        String name = "command-" + ++commands;
        return JavaProcess.of(Main.class.getName(), folder.resolve(name + ".out"))
                .options("-Xmx" + heap, "-Dlog4j2.configurationFile=conf/log4j2.properties", "-Duser.home=" + folder)
                .start(List.of(arguments).stream().map(Object::toString).toList());
    }

    private static List<String> lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).toList();
    }

    private static boolean succeeds(String... command) throws IOException, InterruptedException {
        return new ProcessBuilder(command).start().waitFor() == 0;
    }
}
