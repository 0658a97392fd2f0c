package dev.retcon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Topics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A job with a fresh name on the shared broker. Its settings are a job file without {@code name} and {@code kafka}, in
 * which {@code @NAME} stands for that name.
 */
public final class TestJob {
    /** One table, {@code customer}, of records with {@code id} and {@code ts} on {@code NAME.in}. */
    public static final String CUSTOMERS = """
            tables:
              customer:
                key: [id]
                inputs:
                  - {topic: "@NAME.in", time: ts}
            """;

    private final TestBroker broker = TestBroker.shared();
    private final String name = TestBroker.freshName("job");
    private final Path file;

    public TestJob(Path folder, String settings) {
        file = folder.resolve(name + ".yaml");
        edit(settings);
    }

    /** Rewrites the job file. */
    public void edit(String settings) {
        String head = "name: " + name + "\nkafka:\n  bootstrap.servers: " + broker.address() + "\n";
        try {
            Files.writeString(file, head + settings.replace("@NAME", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String name() {
        return name;
    }

    public Path file() {
        return file;
    }

    public Job job() {
        return JobFile.read(file);
    }

    public Path stateFolder() {
        return Path.of(job().stateDir());
    }

    /** {@code NAME.suffix}, such as {@code topic("customer.history")}. */
    public String topic(String suffix) {
        return name + "." + suffix;
    }

    /** Sends values without keys to the first input. */
    public void send(String... values) {
        sendTo(job().tables().get(0).inputs().get(0).topic(), List.of(values));
    }

    /** Sends values without keys to an input, which is created if it is missing. */
    public void sendTo(String topic, List<String> values) {
        Topics.prepareInput(job(), topic);
        List<Exception> failures = new CopyOnWriteArrayList<>();
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(broker.settings())) {
            for (String value : values) {
                var unused = producer.send(new ProducerRecord<>(topic, value.getBytes(UTF_8)), (metadata, failure) -> {
                    if (failure != null) {
                        failures.add(failure);
                    }
                });
            }
        }
        assertThat(failures).isEmpty();
    }

    /** Runs {@code retcon COMMAND JOB ARGUMENTS} in this process. */
    public Outcome command(String command, String... arguments) {
        return Outcome.of(line(command, arguments));
    }

    /** Runs {@code run --once}, and asserts that it succeeds. */
    public Outcome runOnce() {
        return command("run", "--once").succeeded();
    }

    /** Starts {@code run} on a thread. */
    public Running start(String... arguments) {
        return new Running(line("run", arguments));
    }

    /** Starts another command that runs until it is stopped. */
    public Running follow(String command, String... arguments) {
        return new Running(line(command, arguments));
    }

    /** The committed records of {@code NAME.suffix}. */
    public List<ConsumerRecord<byte[], byte[]>> records(String suffix) {
        return broker.records(topic(suffix));
    }

    /** The rows that the upsert topic {@code NAME.suffix} holds, in the order of their Kafka keys as text. */
    public List<String> rows(String suffix) {
        Map<String, String> rows = new TreeMap<>();
        for (ConsumerRecord<byte[], byte[]> record : records(suffix)) {
            rows.compute(
                    new String(record.key(), UTF_8),
                    (key, before) -> record.value() == null ? null : new String(record.value(), UTF_8));
        }
        return List.copyOf(rows.values());
    }

    private String[] line(String command, String... arguments) {
        return Stream.concat(Stream.of(command, file.toString()), Stream.of(arguments))
                .toArray(String[]::new);
    }

    /** A command on a thread of this process. */
    public static final class Running implements AutoCloseable {
        private final ByteArrayOutputStream err = new ByteArrayOutputStream();
        private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        private final Thread thread;

        private Running(String[] line) {
            thread = new Thread(() -> outcome.complete(Outcome.of(err, line)), "retcon " + line[0]);
            thread.start();
        }

        /** What it has printed to standard error so far. */
        public String messages() {
            return err.toString(UTF_8);
        }

        /** Waits for it to end by itself. */
        public Outcome outcome() {
            return outcome.orTimeout(90, TimeUnit.SECONDS).join();
        }

        /** Stops it cleanly, as Ctrl-C would. */
        public Outcome stop() {
            thread.interrupt();
            return outcome();
        }

        @Override
        public void close() {
            stop();
        }
    }
}
