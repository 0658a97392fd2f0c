package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RejectionWriterTest {
    private static final LogPlace PLACE = new LogPlace(new InputId("in", 0), 2, 41, 0);

    @Test
    void keepsTheBytesAndSaysWhereAndWhy() {
        byte[] value = {(byte) 0xff, 0};
        OutputRecord record = new RejectionWriter("rejected", 1000)
                .write(new Rejection(Reason.MALFORMED, "Not UTF-8", "t", PLACE, null, value));

        assertThat(record.topic()).isEqualTo("rejected");
        assertThat(record.key()).isNull();
        assertThat(record.value()).isEqualTo(value);
        assertThat(record.headers())
                .isEqualTo(Map.of(
                        "retcon.reason", "malformed",
                        "retcon.message", "Not UTF-8",
                        "retcon.table", "t",
                        "retcon.topic", "in",
                        "retcon.partition", "2",
                        "retcon.offset", "41"));
    }

    @ParameterizedTest
    @CsvSource({"1000, 10, 5000", "1000, 5000, 10", "50000, 60000, 60000", "1048588, 10, 1048500"})
    void cutsShortWhatKafkaWouldRefuse(int limit, int keyBytes, int valueBytes) {
        byte[] key = noise(keyBytes);
        byte[] value = noise(valueBytes);
        OutputRecord record = new RejectionWriter("rejected", limit)
                .write(new Rejection(Reason.OVER_LIMIT, "€".repeat(20_000), "t", PLACE, key, value));

        RecordHeaders headers = new RecordHeaders();
        record.headers().forEach((name, text) -> headers.add(name, text.getBytes(UTF_8)));
        SimpleRecord sent = new SimpleRecord(0, record.key(), record.value(), headers.toArray());
        assertThat(MemoryRecords.withRecords(Compression.NONE, sent).sizeInBytes())
                .isBetween(limit * 3 / 4, limit);
        assertThat(MemoryRecords.withRecords(Compression.lz4().build(), sent).sizeInBytes())
                .isLessThan(limit);
        assertThat(record.headers()).containsEntry("retcon.truncated", "true");
        assertThat(key).startsWith(record.key());
        assertThat(value).startsWith(record.value());
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }
}
