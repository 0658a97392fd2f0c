package dev.retcon.config;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Kafka client properties: those of every client, and what consumers and producers add to them. */
public record KafkaSettings(Map<String, String> common, Map<String, String> consumer, Map<String, String> producer)
        implements Serializable {
    public static final String BROKER = "bootstrap.servers";

    /** Null where the job uses the embedded broker. */
    public @Nullable String broker() {
        return common.get(BROKER);
    }

    /** The settings of config providers, which also serve the job's other secrets. */
    public Map<String, String> providers() {
        Map<String, String> providers = new HashMap<>(common);
        providers.keySet().removeIf(name -> !name.startsWith("config.providers"));
        return Map.copyOf(providers);
    }

    /** With more properties for every client. */
    public KafkaSettings with(Map<String, String> properties) {
        Map<String, String> changed = new HashMap<>(common);
        changed.putAll(properties);
        return new KafkaSettings(Map.copyOf(changed), consumer, producer);
    }

    /** Only the address: any other property can hold a secret. */
    @Override
    public String toString() {
        return "Kafka at " + broker();
    }
}
