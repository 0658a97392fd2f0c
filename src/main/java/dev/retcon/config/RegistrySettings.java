package dev.retcon.config;

import dev.retcon.config.secret.Secret;
import java.io.Serializable;
import java.util.Map;

/**
 * The job's {@code schema_registry}.
 *
 * @param url without a slash at its end, and never with a login in it
 * @param options {@code username}, {@code password}, {@code token}, and Kafka's {@code ssl} properties
 */
public record RegistrySettings(String url, Map<String, Secret> options) implements Serializable {}
