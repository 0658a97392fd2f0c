package dev.retcon.kafka.connector;

import dev.retcon.engine.model.InputRecord;
import org.jspecify.annotations.Nullable;

/**
 * A step forward in an input partition.
 *
 * @param record null when a reader takes the partition up or passes markers, as no record may ever come
 */
public record Fetched(
        int partition, long nextOffset, @Nullable InputRecord record) {}
