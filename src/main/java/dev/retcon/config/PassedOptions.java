package dev.retcon.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the options that go on to Kafka and Flink. Nested maps become dotted names, as in Flink's own file. */
final class PassedOptions {
    private static final String BROKER = "bootstrap.servers";
    private static final String OPTIONS = "options as name: value";

    /** Aliases can make a map contain itself, or double at each level. */
    private static final int MOST_OPTIONS = 1000;

    private final String listSeparator;
    private final Map<String, String> options = new HashMap<>();
    private int visited;

    private PassedOptions(String listSeparator) {
        this.listSeparator = listSeparator;
    }

    static Map<String, String> flink(Setting setting) {
        return new PassedOptions(";").read(setting.entries(OPTIONS));
    }

    static KafkaSettings kafka(Setting setting) {
        Map<String, Setting> entries = setting.entries("Kafka properties, such as " + BROKER + ": localhost:9092");
        Map<String, String> consumer = client(entries.remove("consumer"));
        Map<String, String> producer = client(entries.remove("producer"));
        Map<String, String> common = new PassedOptions(",").read(entries);
        Setting broker = entries.get(BROKER);
        boolean reported = broker != null && broker.isGiven() && !broker.isList() && broker.value() == null;
        KafkaSettings settings = new KafkaSettings(common, consumer, producer);
        boolean onlyProviders = !common.isEmpty() && settings.providers().equals(common);
        if (setting.isMap() && common.getOrDefault(BROKER, "").isBlank() && !reported && !onlyProviders) {
            setting.fault("needs " + BROKER + ". To use the embedded broker, leave kafka out.");
        }
        return settings;
    }

    private static Map<String, String> client(@Nullable Setting setting) {
        return setting == null ? Map.of() : new PassedOptions(",").read(setting.entries(OPTIONS));
    }

    private Map<String, String> read(Map<String, Setting> entries) {
        entries.forEach(this::add);
        return Map.copyOf(options);
    }

    private void add(String name, Setting setting) {
        visited++;
        if (visited == MOST_OPTIONS) {
            setting.fault("has too many options. Does an alias refer to itself?");
        } else if (visited < MOST_OPTIONS && setting.isMap()) {
            setting.entries(OPTIONS).forEach((inner, value) -> add(name + "." + inner, value));
        } else if (visited < MOST_OPTIONS && options.put(name, joined(setting)) != null) {
            setting.fault("this option is set twice.");
        }
    }

    private String joined(Setting setting) {
        return setting.items().stream()
                .map(Setting::value)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(listSeparator));
    }
}
