package dev.retcon.mend.purge;

import dev.retcon.engine.orders.Order;
import dev.retcon.job.progress.Milestone;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * How far the embedded broker's topics are purged. It is a stored format, kept as JSON in the broker's folder. Without it,
 * the next purge searches everything again.
 *
 * @param purges for each purge that had new orders, how far the job was with the orders and when the purge ended
 * @param searched by an input topic's id and then by partition, the next offset to search
 * @param olderRecords by input topic, how many from before a horizon the last prune has left
 * @param jobDigest of the settings under which {@code held} was found
 * @param unknownTopics those on the broker that the purge could not read, since the job file does not name them
 * @param at when the last purge ended, in epoch milliseconds
 */
public record PurgeLedger(
        List<Milestone> purges,
        Map<String, Map<Integer, Long>> searched,
        Set<Held> held,
        Map<String, Long> olderRecords,
        Set<String> unknownTopics,
        String jobDigest,
        long at) {
    public static final PurgeLedger EMPTY = new PurgeLedger(List.of(), Map.of(), Set.of(), Map.of(), Set.of(), "", 0);

    /** Values of a key that is erased in one table stay in a topic, because the table {@code by} still counts their record. */
    public record Held(String topic, String table, String key, String by) {}

    /** When the topics were first purged of what an order had removed. */
    public OptionalLong purged(Order order, long offset) {
        return purges.stream()
                .filter(purge -> purge.progress().hasDone(order, offset))
                .mapToLong(Milestone::at)
                .min();
    }
}
