package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Origin;
import org.jspecify.annotations.Nullable;

/** What a version takes from its first step. */
public record Opening(long from, @Nullable Origin origin) {}
