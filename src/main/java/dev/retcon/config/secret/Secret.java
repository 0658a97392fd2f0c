package dev.retcon.config.secret;

import dev.retcon.engine.model.Refusal;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigTransformer;

/**
 * A value of a job file that is never shown. A reference to a config provider travels as it is, and is resolved by the
 * process that needs the value.
 *
 * @param setting its name, for messages
 * @param providers the job's {@code config.providers} settings
 */
public record Secret(String setting, String given, Map<String, String> providers) implements Serializable {
    /**
     * The value, without the line end that a file leaves on it.
     *
     * @throws Refusal if a reference in it cannot be resolved
     */
    public String reveal() {
        Map<String, String> properties = new HashMap<>(providers);
        properties.put(setting, given);
        String value;
        try {
            value = String.valueOf(new AbstractConfig(new ConfigDef(), properties, false)
                    .originals()
                    .get(setting));
        } catch (KafkaException e) {
            throw unresolved();
        }
        // Kafka leaves a reference that it cannot resolve in place, where it would pass for the secret.
        if (value.isBlank()
                || ConfigTransformer.DEFAULT_PATTERN
                        .matcher(given)
                        .results()
                        .anyMatch(reference -> value.contains(reference.group()))) {
            throw unresolved();
        }
        return StringUtils.chomp(value);
    }

    /** Whether the two are known to differ without asking a config provider. */
    public boolean plainlyDiffersFrom(Secret other) {
        return !isReference()
                && !other.isReference()
                && !StringUtils.chomp(given).equals(StringUtils.chomp(other.given));
    }

    private boolean isReference() {
        return ConfigTransformer.DEFAULT_PATTERN.matcher(given).find();
    }

    @Override
    public String toString() {
        return setting;
    }

    private Refusal unresolved() {
        return new Refusal("No config provider gives a value for " + setting
                + ". Check config.providers under kafka, and that the file or variable holds that key.");
    }
}
