package dev.retcon.job.settings;

import java.util.Map;

/**
 * Where an input stood when it left the job file, and Flink dropped its offsets from the state.
 *
 * @param settings tell it from another input that takes its place
 * @param offsets the next to read, by partition
 */
public record ParkedInput(Map<String, String> settings, String topicId, Map<Integer, Long> offsets) {}
