package dev.retcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetentionTest {
    @ParameterizedTest
    @CsvSource({"-1, ever", "0, 0 seconds", "86400000, 24 hours"})
    void saysHowLongTombstonesAreKept(String millis, String words) {
        assertThat(new Retention(Map.of("cleanup.policy", "compact", "delete.retention.ms", millis)).describe())
                .isEqualTo("compacted, tombstones kept for " + words);
    }
}
