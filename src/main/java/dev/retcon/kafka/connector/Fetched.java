package dev.retcon.kafka.connector;

import dev.retcon.engine.model.InputRecord;
import org.jspecify.annotations.Nullable;

/**
 * A reader's progress in an input partition, usually with the record that it read.
 *
 * @param record null when the reader starts on the partition or skips transaction markers, which must be reported even
 *     if no record ever follows
 */
public record Fetched(
        int partition, long nextOffset, @Nullable InputRecord record) {}
