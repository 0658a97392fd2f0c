package dev.retcon.config;

import org.jspecify.annotations.Nullable;

/**
 * Whether an input's records have had a name that the job file relies on.
 *
 * @param setting the one that holds the name
 * @param nearest of the names that did come, if this one has not
 */
public record NameUse(
        String setting, String name, boolean seen, @Nullable String nearest) {}
