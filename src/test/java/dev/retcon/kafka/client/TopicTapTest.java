package dev.retcon.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TopicTapTest {
    /** Apache Kafka refuses a negative value, so no broker of the tests can report it. */
    @Test
    void aNegativeRetentionKeepsTombstonesForEver() {
        assertThat(TopicTap.tombstoneLife(Map.of("delete.retention.ms", "-1"))).isGreaterThan(Duration.ofDays(365_000));
        assertThat(TopicTap.tombstoneLife(Map.of("delete.retention.ms", "0"))).isZero();
        assertThat(TopicTap.tombstoneLife(Map.of("delete.retention.ms", "1000")))
                .hasSeconds(1);
    }
}
