package dev.retcon.kafka.orders;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.orders.Undo;
import dev.retcon.kafka.client.DirectWriter;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The orders topic. A record's key is its kind and a random name, so compaction drops none; its value is JSON. */
public final class OrderLog {
    private static final Map<String, Class<? extends Order>> KINDS =
            Map.of("undo", Undo.class, "erase", Erase.class, "load", Receipt.class);

    private OrderLog() {}

    /** Hands on each order with its offset. It waits for no open transaction. */
    public static void read(Job job, ObjLongConsumer<Order> out) {
        TopicReader.readStable(job.kafka(), job.ordersTopic(), record -> {
            Order order = parse(record.key(), record.value());
            if (order != null) {
                out.accept(order, record.offset());
            }
        });
    }

    /** Whether anything but receipts lies at this offset or later. */
    public static boolean hasOrdersFrom(Job job, long offset) {
        Map<TopicPartition, Long> from = Map.of(new TopicPartition(job.ordersTopic(), 0), offset);
        return !TopicReader.scan(job.kafka(), from, TopicReader.stableEnds(job.kafka(), job.ordersTopic()), record -> {
            Order order = parse(record.key(), record.value());
            return order == null || order instanceof Receipt;
        });
    }

    /** Each undo once, without the keys to visit. */
    public static List<Undo> undos(Job job) {
        Map<String, Undo> undos = new LinkedHashMap<>();
        read(job, (order, offset) -> {
            if (order instanceof Undo undo) {
                undos.putIfAbsent(undo.id(), undo.visiting(Map.of()));
            }
        });
        return List.copyOf(undos.values());
    }

    /** The last receipt of each file, oldest first; with or without those that have been taken back. */
    public static List<Receipt> receipts(Job job, boolean withUndone) {
        Map<String, Receipt> files = new LinkedHashMap<>();
        Set<String> undone = new HashSet<>();
        read(job, (order, offset) -> {
            if (order instanceof Receipt receipt) {
                files.put(receipt.name(), receipt);
            } else if (order instanceof Undo undo && !withUndone && undo.isForAll(job)) {
                undone.addAll(undo.files());
            }
        });
        files.keySet().removeAll(undone);
        return List.copyOf(files.values());
    }

    /** Writes all the records of one order, or none. */
    public static void append(Job job, List<? extends Order> parts) {
        Topics.prepareInput(job, job.ordersTopic());
        try (DirectWriter writer = new DirectWriter(job, Map.of(), "orders")) {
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

    /** Null for a record that Retcon has not written. */
    public static @Nullable Order parse(byte @Nullable [] key, byte @Nullable [] value) {
        Class<? extends Order> kind =
                key == null ? null : KINDS.get(new String(key, UTF_8).replaceFirst("(?s)/.*", ""));
        return kind == null || value == null ? null : Documents.read(value, kind);
    }
}
