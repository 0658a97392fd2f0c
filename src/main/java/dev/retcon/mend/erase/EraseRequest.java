package dev.retcon.mend.erase;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.InputTopics;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.mapping.KeyedChange;
import dev.retcon.job.settings.Mappings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code erase} command asks of one table.
 *
 * @param until only for {@link Kind#UNTIL}
 */
public record EraseRequest(
        Table table, Set<Key> keys, Kind kind, @Nullable Moment until) {
    /** How far it goes. */
    public enum Kind {
        UNTIL,
        ALL,
        BLOCK,
        UNBLOCK
    }

    /** Those of the keys that an unblock would change anything for. */
    public List<Key> barred(OrderHistory orders) {
        Map<Key, Erasure> erasures = orders.erasures(table.name());
        return keys.stream()
                .filter(key -> erasures.getOrDefault(key, Erasure.NONE).barsExtracts())
                .toList();
    }

    /**
     * The time at which the order counts as given. Other machines' clocks may be ahead of this one, and the order must lie after
     * the keys' earlier orders and after their records.
     *
     * @param now in epoch milliseconds
     */
    public long earliestTime(long now, OrderHistory orders, InputTopics topics) {
        if (kind == Kind.UNTIL) {
            return now;
        }
        Map<Key, Erasure> erasures = orders.erasures(table.name());
        LongSummaryStatistics times = new LongSummaryStatistics();
        times.accept(now);
        keys.stream()
                .map(key -> erasures.getOrDefault(key, Erasure.NONE))
                .forEach(before -> times.accept(Math.max(before.barredAt(), before.liftedAt()) + 1));
        table.inputs().stream().map(Input::topic).distinct().forEach(topic -> {
            Map<Integer, Long> from = topics.firstSince(topic, now + 1);
            Map<Integer, Long> ends = new HashMap<>(topics.ends(topic));
            ends.keySet().retainAll(from.keySet());
            TopicDecoder decoder = new TopicDecoder(table, topic);
            topics.scan(topic, from, ends, record -> {
                if (record.timestamp() > times.getMax() && isOfAKey(decoder.decode(record))) {
                    times.accept(record.timestamp());
                }
                return true;
            });
        });
        return times.getMax();
    }

    /**
     * The records of the order. Several tables may share its id.
     *
     * @param at no earlier than {@link #earliestTime}
     */
    public List<Erase> order(Job job, OrderHistory orders, String id, long now, long at) {
        if (kind == Kind.UNBLOCK) {
            return lifting(job, orders, id, at);
        }
        Erasure erasure = until != null
                ? Erasure.upTo(until)
                : Erasure.ofAll(table.momentOf(Instant.ofEpochMilli(now)), at, kind == Kind.BLOCK);
        Erase.JobFileThen jobFile = Mappings.snapshot(job, table);
        return Erase.of(id, at, table.name(), keys, erasure).stream()
                .map(part -> part.under(jobFile))
                .toList();
    }

    /** A bar that came from a table which has left the job file ends there too, or the next table would inherit it again. */
    private List<Erase> lifting(Job job, OrderHistory orders, String id, long at) {
        Set<String> names = new LinkedHashSet<>(List.of(table.name()));
        for (OrderHistory.Entry entry : orders.entries()) {
            if (entry.order() instanceof Inheritance inherited
                    && inherited.table().equals(table.name())) {
                inherited.from().stream()
                        .filter(name -> !job.rules().containsKey(name))
                        .forEach(names::add);
            }
        }
        List<Erase> parts = new ArrayList<>();
        List<Key> barred = barred(orders);
        for (String name : names) {
            Map<Key, Erasure> erasures = orders.erasures(name);
            Map<Erasure, List<Key>> alike = new LinkedHashMap<>();
            for (Key key : barred) {
                Erasure before = erasures.getOrDefault(key, Erasure.NONE);
                if (before.barsExtracts()) {
                    alike.computeIfAbsent(before.lifting(at), first -> new ArrayList<>())
                            .add(key);
                }
            }
            alike.forEach((lifting, some) -> parts.addAll(Erase.of(id, at, name, some, lifting)));
        }
        return parts;
    }

    private boolean isOfAKey(DecodedRecord decoded) {
        return Stream.concat(
                        decoded.changes().stream().map(KeyedChange::key),
                        decoded.rejections().stream().flatMap(rejection -> rejection.entities().stream()))
                .anyMatch(keys::contains);
    }
}
