package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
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
        assertThat(texts(record))
                .isEqualTo(Map.of(
                        "retcon.reason", "malformed",
                        "retcon.message", "Not UTF-8",
                        "retcon.table", "t",
                        "retcon.topic", "in",
                        "retcon.partition", "2",
                        "retcon.offset", "41"));
    }

    @Test
    void keepsTheRecordsOwnHeadersButNoEarlierReport() {
        byte[] id = {1, (byte) 0xff};
        Map<String, byte[]> own = Map.of("__value_schema_id", id, "retcon.table", id, "retcon.truncated", id);
        OutputRecord record = new RejectionWriter("rejected", 1000)
                .write(new Rejection(Reason.MALFORMED, "Bad", "t", PLACE, id, id, own, List.of()));

        assertThat(record.headers().get("__value_schema_id")).isEqualTo(id);
        assertThat(texts(record)).containsEntry("retcon.table", "t").doesNotContainKey("retcon.truncated");

        OutputRecord bare = RejectionWriter.withoutContent(record, "Withheld");
        assertThat(bare.value()).isNull();
        assertThat(texts(bare))
                .containsEntry("retcon.message", "Withheld")
                .containsEntry("retcon.offset", "41")
                .doesNotContainKey("__value_schema_id");
    }

    @ParameterizedTest
    @CsvSource({
        "1000, 10, 5000, 0",
        "1000, 5000, 10, 0",
        "50000, 60000, 60000, 0",
        "1048588, 10, 1048500, 0",
        "50000, 60000, 60000, 9000",
        "50000, 10, 30000, 9000"
    })
    void cutsShortWhatKafkaWouldRefuse(int limit, int keyBytes, int valueBytes, int ownHeaders) {
        byte[] key = noise(keyBytes);
        byte[] value = noise(valueBytes);
        Map<String, byte[]> own = new HashMap<>();
        IntStream.range(0, ownHeaders).forEach(i -> own.put("€" + i, noise(20)));
        OutputRecord record = new RejectionWriter("rejected", limit)
                .write(new Rejection(Reason.OVER_LIMIT, "€".repeat(20_000), "t", PLACE, key, value, own, List.of()));

        RecordHeaders headers = new RecordHeaders();
        record.headers().forEach(headers::add);
        SimpleRecord sent = new SimpleRecord(0, record.key(), record.value(), headers.toArray());
        assertThat(MemoryRecords.withRecords(Compression.NONE, sent).sizeInBytes())
                .isBetween(limit * 3 / 4, limit);
        assertThat(MemoryRecords.withRecords(Compression.lz4().build(), sent).sizeInBytes())
                .isLessThan(limit);
        assertThat(texts(record)).containsEntry("retcon.truncated", "true");
        assertThat(key).startsWith(record.key());
        assertThat(value).startsWith(record.value());
    }

    private static Map<String, String> texts(OutputRecord record) {
        Map<String, String> texts = new HashMap<>();
        record.headers().forEach((name, bytes) -> texts.put(name, new String(bytes, UTF_8)));
        return texts;
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }
}
