package dev.retcon.kafka.client;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.TopicTap.Cursor;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Tells {@code status} how far a sync has come, as the offsets of a consumer group. That needs no right to write to any
 * topic. The sync itself never goes by these offsets, so it works on where they cannot be stored.
 */
public final class SyncReport {
    /** A broker forgets offsets that are not committed again, so those of a quiet topic are repeated. */
    private static final Duration REPEAT = Duration.ofMinutes(1);

    private final String group;
    private final Consumer<String> notices;
    private final Map<String, Reported> reported = new HashMap<>();
    private Instant nextTry = Instant.MIN;
    private boolean failing;

    private record Reported(Cursor cursor, Instant at) {}

    /** @param target what {@code status} calls the sync. It is stored on the broker, so it must hold no secret */
    public SyncReport(Job job, String target, Consumer<String> notices) {
        this.group = Syncs.groupPrefix(job) + target;
        this.notices = notices;
    }

    /** Says that the target has all of a topic before this place. It may be called as often as the sync looks. */
    public void reached(TopicTap tap, String topic, Cursor cursor) {
        Instant now = Instant.now();
        Reported last = reported.get(topic);
        boolean isKnown = last != null && last.cursor.equals(cursor) && now.isBefore(last.at.plus(REPEAT));
        if (isKnown || now.isBefore(nextTry)) {
            return;
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        cursor.in(topic).forEach((partition, offset) -> offsets.put(partition, new OffsetAndMetadata(offset)));
        try {
            Answers.await(tap.admin().alterConsumerGroupOffsets(group, offsets).all());
            reported.put(topic, new Reported(cursor, now));
            failing = false;
        } catch (InterruptException stopped) {
            throw stopped;
        } catch (KafkaException fault) {
            if (!failing) {
                notices.accept("`retcon status` cannot tell how far this sync is. " + why(fault));
            }
            failing = true;
            nextTry = now.plus(REPEAT);
        }
    }

    private String why(KafkaException fault) {
        return fault instanceof AuthorizationException
                ? Rights.askFor(List.of("Read on the group " + group))
                : "The broker did not take the offsets of the group " + group + ": " + fault.getMessage();
    }
}
