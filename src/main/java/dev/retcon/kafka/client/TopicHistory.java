package dev.retcon.kafka.client;

import dev.retcon.config.KafkaSettings;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** What a topic's offsets tell of its past. */
public final class TopicHistory {
    private TopicHistory() {}

    /** Whether it has committed records, or had some that are gone. */
    public static boolean hasHadRecords(KafkaSettings settings, String topic) {
        Map<TopicPartition, Long> ends = TopicReader.stableEnds(settings, topic);
        return ends.values().stream().anyMatch(end -> end > 0)
                && (TopicReader.hasRecords(settings, Map.of(), ends) || hasLostRecords(settings, topic));
    }

    /** True also where the user may not see its settings. */
    public static boolean mayBeCompacted(KafkaSettings settings, String topic) {
        try (Admin admin = Clients.admin(settings)) {
            return !TopicConfig.CLEANUP_POLICY_DELETE.equals(
                    Topics.settings(admin, topic).get(TopicConfig.CLEANUP_POLICY_CONFIG));
        } catch (TopicAuthorizationException mayNotAsk) {
            return true;
        }
    }

    /** Whether retention has taken any of its records. */
    public static boolean hasLostRecords(KafkaSettings settings, String topic) {
        return TopicReader.starts(settings, topic).values().stream().anyMatch(start -> start > 0);
    }
}
