package dev.retcon.load;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.InputTopics;
import dev.retcon.input.RecordDecoder;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.kafka.inputs.BrokerInputs;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.AuthorizationException;

/** Looks at the first records of an input's topic, for {@link InputWarnings}. */
final class Samples {
    private static final int RECORDS = 5_000;

    private Samples() {}

    /** A command needs neither the right to read the inputs, nor their schemas and secrets, just for a warning. */
    static <T> List<T> ifReadable(Supplier<List<T>> findings) {
        try {
            return findings.get();
        } catch (AuthorizationException | RegistryDown | Refusal unreadable) {
            return List.of();
        }
    }

    /** A decoder that has seen those records. */
    static RecordDecoder decoded(Job job, Table table, Input input) {
        InputTopics topics = new BrokerInputs(job);
        TopicDecoder decoder = new TopicDecoder(table, input.topic(), input::equals);
        int[] read = {0};
        decoder.scan(topics, topics.ends(input.topic()), decoded -> ++read[0] < RECORDS);
        return decoder.decoders().get(0);
    }
}
