package dev.retcon.config.file;

import dev.retcon.config.KafkaSettings;
import dev.retcon.config.RegistrySettings;
import dev.retcon.config.secret.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the options that go on to Kafka, Flink and the registry. Nested maps become dotted names, as in Flink's own file. */
final class PassedOptions {

    private static final String OPTIONS = "options as name: value";

    private static final Pattern REGISTRY_OPTION =
            Pattern.compile("username|password|token|headers\\.[\\w.-]+|ssl\\.(key\\.password"
                    + "|truststore\\.(location|password|type|certificates)"
                    + "|keystore\\.(location|password|type|key|certificate\\.chain))");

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

    private static Map<String, String> flattened(Map<String, Setting> entries) {
        return new PassedOptions(",").read(entries);
    }

    static KafkaSettings kafka(Setting setting) {
        Map<String, Setting> entries =
                setting.entries("Kafka properties, such as " + KafkaSettings.BROKER + ": localhost:9092");
        Map<String, String> consumer = client(entries.remove("consumer"));
        Map<String, String> producer = client(entries.remove("producer"));
        Map<String, String> common = flattened(entries);
        Setting broker = entries.get(KafkaSettings.BROKER);
        boolean reported = broker != null && broker.isGiven() && !broker.isList() && broker.value() == null;
        KafkaSettings settings = new KafkaSettings(common, consumer, producer);
        boolean onlyProviders = !common.isEmpty() && settings.providers().equals(common);
        if (setting.isMap() && common.getOrDefault(KafkaSettings.BROKER, "").isBlank() && !reported && !onlyProviders) {
            setting.fault("needs " + KafkaSettings.BROKER + ". To use the embedded broker, leave kafka out.");
        }
        return settings;
    }

    /** Null if it is not given. No fault quotes it, since a slip can turn part of a password into a name. */
    static @Nullable RegistrySettings registry(Setting setting, KafkaSettings kafka) {
        if (!setting.isGiven()) {
            return null;
        }
        Map<String, Setting> entries = setting.entries("a map with url");
        Setting url = entries.remove("url");
        if (setting.isMap() && (url == null || !url.isGiven())) {
            setting.fault("needs url, the registry's address.");
        }
        Map<String, Secret> options = new HashMap<>();
        flattened(entries).forEach((name, value) -> {
            if (!REGISTRY_OPTION.matcher(name).matches()) {
                setting.fault("takes only url, username and password or token, headers, and Kafka's ssl.truststore.*,"
                        + " ssl.keystore.* and ssl.key.password.");
            } else if (!value.isEmpty()) {
                options.put(name, new Secret("schema_registry." + name, value, kafka.providers()));
            }
        });
        boolean basic = options.containsKey("username");
        if (basic != options.containsKey("password") || (basic && options.containsKey("token"))) {
            setting.fault("takes either username with password, or token.");
        }
        String address = url == null
                ? null
                : url.as("one url such as https://registry:8081, with no login in it", PassedOptions::address);
        return new RegistrySettings(Objects.requireNonNullElse(address, ""), Map.copyOf(options));
    }

    private static @Nullable String address(String text) {
        try {
            URI url = new URI(text.strip());
            // Not by the URI's host, which leaves out the names with an underscore that containers have.
            return url.toString().matches("https?://[^/@,]+(/[^?#,@]*)?")
                    ? url.toString().replaceFirst("/+$", "")
                    : null;
        } catch (URISyntaxException e) {
            return null;
        }
    }

    private static Map<String, String> client(@Nullable Setting setting) {
        return setting == null ? Map.of() : flattened(setting.entries(OPTIONS));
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
