package dev.retcon.engine.model;

import org.jspecify.annotations.Nullable;

/** What a version takes from its first step. */
public record Opening(long from, @Nullable Origin origin) {}
