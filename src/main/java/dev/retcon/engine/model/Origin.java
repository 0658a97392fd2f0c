package dev.retcon.engine.model;

/**
 * The record that a change came in, for the lineage columns.
 *
 * @param source the file that was loaded, or else {@code topic/partition/offset}
 * @param loadedAt the record's Kafka timestamp, in epoch milliseconds
 */
public record Origin(String source, long loadedAt) {}
