package dev.retcon.job.settings;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;

/**
 * Where an input stood when it left the job file, and Flink dropped its offsets from the state.
 *
 * @param settings tell it from another input that later takes its place on the topic
 * @param offsets the next offset to read, by partition
 */
public record ParkedInput(
        @JsonProperty("typedSettings") @JsonAlias("settings")
        SettingValues settings,

        String topicId,
        Map<Integer, Long> offsets) {}
