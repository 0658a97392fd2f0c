package dev.retcon.cli.status;

import dev.retcon.kafka.client.TopicUse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * What has become of an erase's values in one place.
 *
 * @param topic null for the state
 * @param time when they were purged, or by when they will be gone
 * @param heldBy the tables that still count a record with such values
 * @param why they stay, or why nobody can tell
 */
record Whereabouts(
        @Nullable String topic, Fate fate, @Nullable Instant time, Set<String> heldBy, String why) {

    /** Its name in lower case is what scripts read. */
    enum Fate {
        PURGED,
        PENDING,
        INCOMPLETE,
        EXPIRES,
        NEVER,
        UNKNOWN
    }

    Whereabouts(@Nullable String topic, Fate fate, @Nullable Instant time) {
        this(topic, fate, time, Set.of(), "");
    }

    static Whereabouts purged(@Nullable String topic, OptionalLong at) {
        return at.isPresent()
                ? new Whereabouts(topic, Fate.PURGED, Status.second(at.getAsLong()))
                : new Whereabouts(topic, Fate.PENDING, null);
    }

    static Whereabouts because(String topic, Fate fate, String why) {
        return new Whereabouts(topic, fate, null, Set.of(), why);
    }

    /**
     * By a topic's own settings. Kafka removes a record only with its whole segment, and compacts only a segment that is closed.
     *
     * @param since the time of the last record that may hold the values
     */
    static Whereabouts retained(TopicUse use, Map<String, String> settings, long since) {
        if (settings.isEmpty()) {
            return because(use.topic(), Fate.UNKNOWN, "its settings cannot be read");
        }
        boolean upsert = use.role() == TopicUse.Role.UPSERT;
        String limit = upsert ? TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG : TopicConfig.RETENTION_MS_CONFIG;
        long kept = Long.parseLong(settings.getOrDefault(limit, "-1"));
        if (!upsert
                && !settings.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "")
                        .contains(TopicConfig.CLEANUP_POLICY_DELETE)) {
            return because(use.topic(), Fate.NEVER, "its cleanup.policy deletes nothing");
        }
        long untilClosed = upsert ? kept : Long.parseLong(settings.getOrDefault(TopicConfig.SEGMENT_MS_CONFIG, "0"));
        return kept < 0
                        || Math.max(kept, untilClosed)
                                > ChronoUnit.MILLENNIA.getDuration().toMillis()
                ? because(
                        use.topic(),
                        Fate.NEVER,
                        "it has no limit under "
                                + (kept < 0 || kept >= untilClosed ? limit : TopicConfig.SEGMENT_MS_CONFIG))
                : new Whereabouts(use.topic(), Fate.EXPIRES, Status.second(since + untilClosed + kept));
    }

    String name() {
        return topic == null ? "the state" : topic;
    }

    String outcome() {
        return switch (fate) {
            case PURGED -> "purged at " + time;
            case PENDING -> time == null ? "not purged yet" : "not purged yet, but by " + time + " if the job runs";
            case INCOMPLETE -> "incomplete, since " + why;
            case EXPIRES -> "removed by retention by " + time;
            case NEVER -> "never removed, since " + why;
            case UNKNOWN -> "unknown, since " + why;
        };
    }

    Map<String, @Nullable Object> facts() {
        Map<String, @Nullable Object> facts = new HashMap<>();
        facts.put("place", topic == null ? "state" : "topic");
        facts.put("topic", topic);
        facts.put("status", fate.name().toLowerCase(Locale.ROOT));
        facts.put("purged_at", fate == Fate.PURGED ? time : null);
        facts.put("gone_by", fate == Fate.PURGED ? null : time);
        facts.put("held_by", heldBy);
        facts.put("reason", why.isEmpty() ? null : why);
        return facts;
    }
}
