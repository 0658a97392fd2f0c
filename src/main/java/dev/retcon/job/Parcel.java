package dev.retcon.job;

import dev.retcon.output.OutputRecord;
import org.jspecify.annotations.Nullable;

/**
 * What crosses the shuffle: a key group's packed changes, or a record that is ready for the sink. Those take the same way,
 * since a union after the shuffle would break the chain. Public only because Flink serializes it by reflection.
 *
 * @param key picks the subtask; for changes, it is the state key of one of them
 */
public record Parcel(
        String key, byte @Nullable [] changes, @Nullable OutputRecord ready) {}
