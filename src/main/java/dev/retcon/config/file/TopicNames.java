package dev.retcon.config.file;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The topics of one job. Their names must be legal, and one that Retcon writes can have no second use. */
final class TopicNames {
    private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]++");
    private static final int LONGEST = 249;
    private static final String INPUT = "an input";

    private final Map<String, String> uses = new HashMap<>();

    /** Checks a name that is, or becomes part of, a topic's. A bad one is replaced, so that it is reported once. */
    static String checked(@Nullable String name, Setting where) {
        if (name != null && LEGAL.matcher(name).matches()) {
            return name;
        }
        if (name != null) {
            where.fault("Kafka allows only letters a-z and A-Z, digits, dots, dashes and underscores in this name.");
        }
        return "?" + where.line();
    }

    String input(Setting setting) {
        return use(checked(setting.text(), setting), INPUT, setting);
    }

    /** The topic that {@code setting} names, or else {@code fallback}. */
    String written(Setting setting, String fallback, String use) {
        return use(setting.isGiven() ? checked(setting.text(), setting) : fallback, use, setting);
    }

    private String use(String topic, String use, Setting where) {
        String earlier = uses.putIfAbsent(topic, use);
        if (topic.length() > LONGEST) {
            where.fault("the name of this topic is longer than the " + LONGEST + " characters that Kafka allows.");
        } else if (earlier != null && !topic.contains("?") && !(earlier.equals(INPUT) && use.equals(INPUT))) {
            where.fault("the topic " + topic + " is already " + earlier + ", so it cannot also be " + use
                    + ". Give each its own topic.");
        }
        return topic;
    }
}
