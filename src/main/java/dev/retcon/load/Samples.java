package dev.retcon.load;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.Rejection;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.kafka.client.TopicReader;
import java.util.List;
import java.util.Map;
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
        RecordDecoder decoder = new RecordDecoder(table, input);
        Decoded nobody = new Nobody();
        int[] read = {0};
        TopicReader.scan(job.kafka(), Map.of(), TopicReader.stableEnds(job.kafka(), input.topic()), record -> {
            decoder.decode(TopicReader.inputOf(record), nobody);
            return ++read[0] < RECORDS;
        });
        return decoder;
    }

    private static final class Nobody implements Decoded {
        @Override
        public void change(Key key, Change change) {}

        @Override
        public void rejected(Rejection rejection) {}

        @Override
        public void skipped() {}
    }
}
