package dev.retcon.kafka.orders;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.orders.Undo;
import dev.retcon.kafka.client.DirectWriter;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The orders topic. A record's key is its kind and a random name, so that compaction drops none, and its value is JSON.
 *
 * <p>The topic is never deleted, so a record that someone wrote by mistake must not stop anything: it is passed over. An
 * order of a newer release must not be, or the tables would silently lack its effect.
 */
public final class OrderLog {
    private static final Map<String, Class<? extends Order>> KINDS = Map.of(
            "undo",
            Undo.class,
            "erase",
            Erase.class,
            "inherit",
            Inheritance.class,
            "prune",
            Prune.class,
            "load",
            Receipt.class);

    /**
     * Release 0.2.0 passes over the kinds and components that it does not know, so it would miss a prune or a block in
     * silence. It fails on this record, which it takes for an undo, and quotes the text in its error.
     */
    private static final byte[] BARRIER_KEY = "undo/format-3".getBytes(UTF_8);

    private static final Map<String, String> BARRIER =
            Map.of("at", "These orders are in format 3. Run Retcon 0.3.0 or later.");

    private static final Pattern KEY = Pattern.compile("([a-z][a-z0-9_-]{0,39})/.+");

    /** What the orders of every release have. */
    private record AnyOrder(@Nullable String id, @Nullable Long at) {}

    private OrderLog() {}

    /** Reads the whole topic, without what has been dropped. It waits for no open transaction. */
    public static OrderHistory read(Job job) {
        List<OrderHistory.Entry> entries = new ArrayList<>();
        List<Long> unreadable = new ArrayList<>();
        standing(job).forEach(record -> {
            Order order = parse(record);
            if (order != null) {
                entries.add(new OrderHistory.Entry(record.offset(), order));
            } else if (!Arrays.equals(record.key(), BARRIER_KEY)) {
                unreadable.add(record.offset());
            }
        });
        return new OrderHistory(entries, unreadable);
    }

    /** Deletes the orders that fit, and returns how many records they were. Kafka's compaction then takes them away. */
    public static int drop(Job job, Predicate<Order> outdated) {
        List<InputRecord> records = standing(job).stream()
                .filter(record ->
                        Optional.ofNullable(parse(record)).filter(outdated).isPresent())
                .toList();
        try (DirectWriter writer = new DirectWriter(job, Map.of(), "orders")) {
            records.forEach(record ->
                    writer.tombstone(record.topic(), record.partition(), Objects.requireNonNull(record.key())));
            writer.commit();
        }
        return records.size();
    }

    /** Whether anything that the job must carry out lies at this offset or later. */
    public static boolean hasOrdersFrom(Job job, long offset) {
        Map<TopicPartition, Long> from = Map.of(new TopicPartition(job.ordersTopic(), 0), offset);
        return !TopicReader.scan(job.kafka(), from, TopicReader.stableEnds(job.kafka(), job.ordersTopic()), record -> {
            Order order = parse(TopicReader.inputOf(record));
            return order == null || order instanceof Receipt;
        });
    }

    /** Writes all the records of one order, or none. */
    public static void append(Job job, List<? extends Order> parts) {
        Topics.prepareInput(job, job.ordersTopic());
        try (DirectWriter writer = new DirectWriter(job, Map.of(), "orders")) {
            if (!parts.stream().allMatch(part -> part instanceof Undo || part instanceof Receipt)) {
                writer.write(
                        new OutputRecord(job.ordersTopic(), null, BARRIER_KEY, Documents.write(BARRIER), Map.of()));
            }
            parts.forEach(part -> writer.write(recordOf(job, part)));
            writer.commit();
        }
    }

    public static OutputRecord recordOf(Job job, Order order) {
        String kind = KINDS.keySet().stream()
                .filter(name -> KINDS.get(name) == order.getClass())
                .findAny()
                .orElseThrow();
        byte[] key = (kind + "/" + UUID.randomUUID()).getBytes(UTF_8);
        return new OutputRecord(job.ordersTopic(), null, key, Documents.write(order), Map.of());
    }

    /**
     * Null for a record that is no order.
     *
     * @throws Refusal for an order of a kind that this release does not know
     */
    public static @Nullable Order parse(InputRecord record) {
        Matcher key = KEY.matcher(record.key() == null ? "" : new String(record.key(), UTF_8));
        AnyOrder any = key.matches() ? document(record, AnyOrder.class) : null;
        if (any == null || any.id() == null || any.at() == null) {
            return null;
        }
        Class<? extends Order> kind = KINDS.get(key.group(1));
        if (kind == null) {
            throw new Refusal("The record at offset " + record.offset() + " of " + record.topic()
                    + " is an order of the kind " + key.group(1)
                    + ", which this release of Retcon does not know. Run the release that gave it, or a later one.");
        }
        return document(record, kind);
    }

    private static <T> @Nullable T document(InputRecord record, Class<T> type) {
        try {
            return record.value() == null ? null : Documents.read(record.value(), type);
        } catch (UncheckedIOException notOfThisType) {
            return null;
        }
    }

    private static List<InputRecord> standing(Job job) {
        List<InputRecord> records = new ArrayList<>();
        Map<ByteBuffer, Long> dropped = new HashMap<>();
        TopicReader.readStable(job.kafka(), job.ordersTopic(), record -> {
            if (record.value() != null) {
                records.add(TopicReader.inputOf(record));
            } else if (record.key() != null) {
                dropped.put(ByteBuffer.wrap(record.key()), record.offset());
            }
        });
        records.removeIf(record ->
                record.key() != null && record.offset() < dropped.getOrDefault(ByteBuffer.wrap(record.key()), -1L));
        return records;
    }
}
