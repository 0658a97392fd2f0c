package dev.retcon.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.retcon.bench.workload.Arrivals;
import dev.retcon.bench.workload.Event;
import dev.retcon.bench.workload.Workload;
import dev.retcon.kafka.client.Clients;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A workload's events in a topic, keyed by their id, and their JSON in a file for DuckDB. */
public final class InputTopic implements AutoCloseable {
    private final Rig rig;
    private final Workload workload;
    private final Arrivals arrivals;
    private final String name;
    private final Function<String, byte[]> encoder;
    private long sent;
    private long jsonBytes;

    /** An empty topic. */
    public InputTopic(Rig rig, Workload workload, double scale) throws Exception {
        this(rig, workload, scale, json -> json.getBytes(UTF_8));
    }

    /** @param encoder turns an event's JSON into the value that is sent */
    public InputTopic(Rig rig, Workload workload, double scale, Function<String, byte[]> encoder) throws Exception {
        this.encoder = encoder;
        this.rig = rig;
        this.workload = workload;
        this.arrivals = new Arrivals(workload, scale);
        this.name = rig.freshName(workload.toString());
        rig.broker().create(name);
    }

    /** Sends the events that come before the clock starts, and tells how many there are. */
    long sendPreload() throws IOException {
        write(arrivals::preload);
        sendWritten(event -> {});
        return sent;
    }

    public void sendMeasured() throws IOException {
        writeMeasured();
        sendWritten(event -> {});
        Rig.progress("%s: %,d events sent, %,d MB of JSON", workload, sent, jsonBytes / 1_000_000);
    }

    /** Only into the file, so that sending them later takes little from a running job. */
    public void writeMeasured() throws IOException {
        write(arrivals::measured);
    }

    /** The same for only the changes that happen first, in their order of arrival. */
    public void writeFirst(int events) throws IOException {
        write(out -> arrivals.measured(event -> {
            if (event.number() < events) {
                out.accept(event);
            }
        }));
    }

    /** Sends what the file has and the topic lacks. */
    public void sendWritten(Consumer<Event> beforeEach) throws IOException {
        AtomicReference<Exception> failure = new AtomicReference<>();
        Callback noteFailure = (metadata, exception) -> failure.compareAndSet(null, exception);
        try (Producer<byte[], byte[]> producer = Clients.producer(rig.broker().settings());
                Stream<String> lines = Files.lines(file())) {
            lines.skip(sent).map(workload.shape()::parse).forEach(event -> {
                beforeEach.accept(event);
                byte[] value = encoder.apply(event.json());
                producer.send(new ProducerRecord<>(name, event.id().getBytes(UTF_8), value), noteFailure);
                sent++;
                jsonBytes += event.json().length();
            });
        }
        if (failure.get() != null) {
            throw new IOException("Could not send the events", failure.get());
        }
    }

    Workload workload() {
        return workload;
    }

    public String name() {
        return name;
    }

    public Path file() {
        return rig.folder().resolve(name + ".jsonl");
    }

    public int measuredCount() {
        return arrivals.measuredCount();
    }

    public long sent() {
        return sent;
    }

    long jsonBytes() {
        return jsonBytes;
    }

    @Override
    public void close() throws Exception {
        rig.broker().delete(List.of(name));
        Files.deleteIfExists(file());
    }

    private void write(Consumer<Consumer<Event>> events) throws IOException {
        try (Writer lines = Files.newBufferedWriter(file(), CREATE, APPEND)) {
            events.accept(event -> {
                try {
                    lines.append(event.json()).append('\n');
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }
}
