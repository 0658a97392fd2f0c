package dev.retcon.simulation;

import dev.retcon.config.Job;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.input.InputTopics;
import dev.retcon.mend.undo.Choice;
import dev.retcon.mend.undo.Loads;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** The ways in which {@code undo} names records. Ranges include both ends. */
public sealed interface Selection {
    /** As the command takes it. */
    List<String> options();

    /** What the command makes of those options. */
    Choice choose(Job job, InputTopics inputs, OrderHistory orders, List<String> topics);

    /** By their offsets in one partition. */
    record Offsets(String topic, int partition, long first, long last) implements Selection {
        @Override
        public List<String> options() {
            return List.of("--topic=" + topic, "--partition=" + partition, "--offsets=" + first + "-" + last);
        }

        @Override
        public Choice choose(Job job, InputTopics inputs, OrderHistory orders, List<String> topics) {
            return Choice.ofOffsets(inputs, topic, partition, first, last);
        }
    }

    /** By their Kafka timestamps. */
    record Arrived(long since, long until) implements Selection {
        /** With milliseconds even if they are 0, since the end of a span covers all of its last unit. */
        private static final DateTimeFormatter EXACT = DateTimeFormatter.ofPattern(
                        "uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
                .withZone(ZoneOffset.UTC);

        @Override
        public List<String> options() {
            return List.of("--arrived=" + EXACT.format(Instant.ofEpochMilli(since)) + ".."
                    + EXACT.format(Instant.ofEpochMilli(until)));
        }

        @Override
        public Choice choose(Job job, InputTopics inputs, OrderHistory orders, List<String> topics) {
            return Choice.ofArrivals(inputs, topics, since, until);
        }
    }

    /** By the load that their headers name. */
    record Load(String id) implements Selection {
        @Override
        public List<String> options() {
            return List.of("--load=" + id);
        }

        @Override
        public Choice choose(Job job, InputTopics inputs, OrderHistory orders, List<String> topics) {
            return new Loads(job, inputs, orders, topics, id, null).choose();
        }
    }
}
