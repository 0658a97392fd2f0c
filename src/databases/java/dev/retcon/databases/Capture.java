package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's connector for a server, and the events of the table {@code customer} that it would send to Kafka. */
final class Capture implements AutoCloseable {
    /** The connector reads no further ahead of the event that it is sending. */
    static final int READ_AHEAD = 48;

    private final Properties settings = new Properties();
    private final Queue<Event> events = new ConcurrentLinkedQueue<>();
    private final Queue<Runnable> atSignal = new ConcurrentLinkedQueue<>();
    private volatile boolean storesOffsets;
    private CompletableFuture<String> ended = CompletableFuture.completedFuture("not started");
    private DebeziumEngine<?> engine;

    Capture(Server server, Path folder, Map<String, String> more) {
        settings.putAll(Map.of(
                "name", "shop",
                "topic.prefix", "shop",
                "offset.storage.file.filename", folder.resolve("offsets").toString(),
                "offset.flush.interval.ms", "100",
                "poll.interval.ms", "10",
                "max.batch.size", String.valueOf(READ_AHEAD / 3),
                "max.queue.size", String.valueOf(READ_AHEAD * 2 / 3)));
        settings.putAll(server.connectorSettings());
        settings.putAll(more);
    }

    /** Starts from the offsets that were stored last. */
    void start() {
        CompletableFuture<String> end = new CompletableFuture<>();
        ended = end;
        storesOffsets = true;
        engine = DebeziumEngine.create(Connect.class)
                .using(settings)
                .using((DebeziumEngine.CompletionCallback) (success, message, cause) -> end.complete(message))
                .notifying(this::take)
                .build();
        new Thread(engine, "debezium").start();
    }

    /** As just before a crash: the next start sends again what is sent from now on. */
    void stopStoringOffsets() {
        storesOffsets = false;
    }

    /** Holds the connector up for an action when it sends the next row of the table {@code signals}. */
    void atNextSignal(Runnable action) {
        atSignal.add(action);
    }

    List<Event> events() {
        return List.copyOf(events);
    }

    void awaitEvent(String what, Predicate<Event> wanted) {
        awaitThat(what, () -> events.stream().anyMatch(wanted));
    }

    /** Waits until there are at least this many events in all. */
    List<Event> awaitEvents(int count) {
        awaitThat(count + " events", () -> events.size() >= count);
        return events();
    }

    /** Waits for a condition, but not for a connector that has failed. */
    void awaitThat(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(20))
                .failFast(() ->
                        assertThat(ended.getNow(null)).as("the connector's end").isNull())
                .until(condition);
    }

    void stop() throws IOException {
        if (!ended.isDone()) {
            engine.close();
        }
    }

    @Override
    public void close() throws IOException {
        stop();
    }

    private void take(
            List<ChangeEvent<SourceRecord, SourceRecord>> batch,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        boolean store = storesOffsets;
        for (ChangeEvent<SourceRecord, SourceRecord> sent : batch) {
            if (sent.destination().endsWith(".customer")) {
                events.add(new Event(sent.value()));
            } else if (sent.destination().endsWith(".signals") && !atSignal.isEmpty()) {
                atSignal.remove().run();
            }
            if (store) {
                committer.markProcessed(sent);
            }
        }
        if (store) {
            committer.markBatchFinished();
        }
    }
}
