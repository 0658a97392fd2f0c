package dev.retcon.config;

import dev.retcon.config.secret.Secret;
import java.io.Serializable;
import java.util.Map;

/**
 * The job's {@code schema_registry}.
 *
 * @param url without a slash at its end, and never with a login in it
 * @param options {@code username}, {@code password}, {@code token}, Kafka's {@code ssl} properties, and each request
 *     header under its name with {@link #HEADER} in front
 */
public record RegistrySettings(String url, Map<String, Secret> options) implements Serializable {
    public static final String HEADER = "headers.";
}
