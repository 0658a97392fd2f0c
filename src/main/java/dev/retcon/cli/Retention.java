package dev.retcon.cli;

import dev.retcon.cli.print.Words;
import dev.retcon.kafka.client.TopicUse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How long a topic keeps its records, by its settings, and what that can cost. For {@code check}. */
record Retention(Map<String, String> settings) {
    String describe() {
        if (settings.isEmpty()) {
            return "retention unknown without the right to DescribeConfigs";
        }
        List<String> parts = new ArrayList<>();
        if (has("compact")) {
            parts.add("compacted" + tombstones());
        }
        if (has("delete")) {
            parts.add(expires() ? "kept " + limits() : "kept for ever");
        }
        return String.join(", ", parts);
    }

    /** @param purged whether Retcon itself takes erased values out of the topic */
    List<String> warnings(TopicUse use, boolean purged) {
        List<String> warnings = new ArrayList<>();
        if (use.role() == TopicUse.Role.INPUT && expires()) {
            warnings.add(use.topic() + " keeps records only " + limits() + ". A job that falls further behind"
                    + " refuses to go on, and `retcon rebuild` or a new table reads only what is still there.");
        }
        if (use.role() == TopicUse.Role.INPUT && has("compact")) {
            warnings.add(use.topic() + " is compacted. Changes that are compacted away before the job reads them"
                    + " are missing from the history.");
        }
        boolean isLog = use.role() == TopicUse.Role.RETRACT || use.role() == TopicUse.Role.REJECTED;
        if (isLog && !purged && !settings.isEmpty() && !(has("delete") && number("retention.ms") >= 0)) {
            warnings.add(use.topic() + " never expires, so it keeps erased values for good. Set retention.ms on it.");
        }
        long lag = number("max.compaction.lag.ms");
        long wanted = TopicUse.COMPACTION_LAG.toMillis();
        if (use.role() == TopicUse.Role.UPSERT && !purged && lag > wanted) {
            warnings.add(use.topic() + " can keep erased values "
                    + (lag == Long.MAX_VALUE ? "for good" : "for over " + time(lag))
                    + ". To have them gone within two days, set max.compaction.lag.ms=" + wanted
                    + (number("min.compaction.lag.ms") > wanted ? " and min.compaction.lag.ms=0" : "")
                    + " on it, as with `kafka-configs.sh --alter --topic " + use.topic() + " --add-config`.");
        }
        return warnings;
    }

    /** Redpanda reports -1 for a topic whose tombstones are never removed. */
    private String tombstones() {
        if (!settings.containsKey("delete.retention.ms")) {
            return "";
        }
        long millis = number("delete.retention.ms");
        return ", tombstones kept for " + (millis < 0 ? "ever" : time(millis));
    }

    private boolean expires() {
        return has("delete") && (number("retention.ms") >= 0 || number("retention.bytes") >= 0);
    }

    private String limits() {
        List<String> limits = new ArrayList<>();
        if (number("retention.ms") >= 0) {
            limits.add("for " + time(number("retention.ms")));
        }
        if (number("retention.bytes") >= 0) {
            limits.add("up to " + Words.count(number("retention.bytes"), "byte") + " a partition");
        }
        return String.join(" and ", limits);
    }

    private boolean has(String policy) {
        return settings.getOrDefault("cleanup.policy", "").contains(policy);
    }

    private long number(String setting) {
        return Long.parseLong(settings.getOrDefault(setting, "-1"));
    }

    private static String time(long millis) {
        Duration time = Duration.ofMillis(millis);
        if (time.toDays() > 1) {
            return Words.count(time.toDays(), "day");
        }
        return time.toHours() > 1 ? Words.count(time.toHours(), "hour") : Words.count(time.toSeconds(), "second");
    }
}
