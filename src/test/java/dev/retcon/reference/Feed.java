package dev.retcon.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Sends records to a real broker, through its outages, and tells the model where in the log each one landed. */
public final class Feed implements AutoCloseable {
    private KafkaProducer<byte[], byte[]> producer;
    private final Model model;
    private final List<Sent> unconfirmed = new ArrayList<>();
    private final List<String> badRecords = new ArrayList<>();
    private long sent;

    private record Sent(String value, boolean good, Future<RecordMetadata> place) {}

    public Feed(String broker, Settings settings) {
        this(Map.of("bootstrap.servers", broker), settings);
    }

    /** Creates the table's input topics, with two partitions each. */
    public Feed(Map<String, String> client, Settings settings) {
        try (Admin admin = Admin.create(Map.<String, Object>copyOf(client))) {
            List<NewTopic> topics = settings.inputs().stream()
                    .map(input -> new NewTopic(input.path("topic").asText(), Optional.of(2), Optional.empty()))
                    .toList();
            await(admin.createTopics(topics).all());
        }
        producer = producer(client);
        model = new Model(settings);
    }

    /** Holds all sending back, with nothing in flight, while the broker moves to where the supplier then says. */
    public synchronized void moveTo(Supplier<Map<String, String>> client) {
        model();
        producer.close(Duration.ZERO);
        producer = producer(client.get());
    }

    public void send(Event event) {
        send(event, true);
    }

    /** A record that must be rejected whole. */
    public void sendBad(Event event) {
        send(event, false);
    }

    /** The model of all that was sent, once the broker has it. */
    public synchronized Model model() {
        for (Sent record : unconfirmed) {
            RecordMetadata place = await(record.place());
            if (record.good()) {
                model.add(new Logged(
                        place.topic(), place.partition(), place.offset(), place.timestamp(), record.value()));
            } else {
                badRecords.add(place.topic() + "/" + place.partition() + "/" + place.offset() + " " + record.value());
            }
        }
        unconfirmed.clear();
        return model;
    }

    public synchronized long sent() {
        return sent;
    }

    /** As {@code topic/partition/offset value}, sorted. */
    synchronized List<String> badRecords() {
        model();
        return badRecords.stream().sorted().toList();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private synchronized void send(Event event, boolean good) {
        byte[] value = event.json().getBytes(UTF_8);
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(event.topic(), event.partition(), null, value);
        Event.headersOf(event.json()).forEach(record.headers()::add);
        Future<RecordMetadata> place = producer.send(record);
        unconfirmed.add(new Sent(event.json(), good, place));
        sent++;
    }

    private static KafkaProducer<byte[], byte[]> producer(Map<String, String> client) {
        Map<String, Object> properties = new HashMap<>(client);
        // One request at a time, or a partition that is not ready for the first could take the second.
        properties.putAll(Map.of("linger.ms", 20, "max.in.flight.requests.per.connection", 1));
        return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    private static <T> T await(Future<T> answer) {
        try {
            return answer.get(2, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        } catch (ExecutionException | TimeoutException e) {
            throw new IllegalStateException("The broker did not take the test's input", e);
        }
    }
}
