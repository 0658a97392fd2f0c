package dev.retcon.mend.rebuild.steps;

import org.jspecify.annotations.Nullable;

/**
 * Changes that go into the new state as they are. {@link Seeder} needs those of one key in the order of their rank.
 *
 * @param tableKey as {@link TableKey#text}
 * @param due the time under which they go into the key's calendar; null if they go into its timeline
 * @param changes as {@link ChangePacker} packs them
 */
public record Seed(String tableKey, long rank, @Nullable Long due, byte[] changes) {}
