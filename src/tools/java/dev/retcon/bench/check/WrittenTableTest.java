package dev.retcon.bench.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.bench.workload.Shape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark's check has to be able to fail. */
class WrittenTableTest {
    private static final String EVENTS = """
            {"id":"a","ts":1000,"city":"Oslo","plan":"free"}
            {"id":"a","ts":3000,"city":"Lyon"}
            {"id":"a","ts":2500,"city":"Lyon"}
            """;
    private static final String FIRST = """
            {"id":"a","city":"Oslo","plan":"free","valid_from":"1970-01-01T00:00:01Z",
             "valid_to":"1970-01-01T00:00:02.5Z","is_current":false}""";
    private static final String SECOND = """
            {"id":"a","city":"Lyon","plan":"free","valid_from":"1970-01-01T00:00:02.500000Z",
             "valid_to":null,"is_current":true,"version_id":"not compared"}""";

    @Test
    void matchesDuckDbOnlyWhileEveryRowIsRight(@TempDir Path folder) throws Exception {
        try (Reference reference = new Reference(folder);
                WrittenTable history = new WrittenTable(reference, Shape.CUSTOMER, "written")) {
            Digest expected = reference
                    .expected(Shape.CUSTOMER, Files.writeString(folder.resolve("events.jsonl"), EVENTS))
                    .history();

            write(history, "first", FIRST);
            history.keep();
            assertThat(history.digest()).as("a missing row").isNotEqualTo(expected);
            write(history, "second", SECOND.replace("Lyon", "Oslo"));
            assertThat(history.digest()).as("a wrong value").isNotEqualTo(expected);
            write(history, "second", SECOND);
            assertThat(history.digest()).isEqualTo(expected);
            write(history, "third", SECOND.replace("02.5", "03.0"));
            assertThat(history.digest()).as("a row too many").isNotEqualTo(expected);
            write(history, "third", null);
            assertThat(history.digest()).isEqualTo(expected);

            history.rewind();
            assertThat(history.digest().rows()).as("only what was kept").isEqualTo(1);
        }
    }

    private static void write(WrittenTable table, String key, @Nullable String row) {
        byte[] value = row == null ? null : row.getBytes(UTF_8);
        table.apply(out -> out.accept(new ConsumerRecord<>("history", 0, 0, key.getBytes(UTF_8), value)), json -> json);
    }

    @Test
    void aLogOfEitherFormAmountsToTheRowsThatStay() {
        String insert = ",\"_action\":\"INSERT\"}";
        Digest second = log(SECOND.replace("}", insert));

        assertThat(log(FIRST.replace("}", insert), SECOND.replace("}", insert))).isNotEqualTo(second);
        assertThat(log(
                        FIRST.replace("}", insert),
                        FIRST.replace("}", ",\"_action\":\"DELETE\"}"),
                        SECOND.replace("}", insert)))
                .isEqualTo(second);
        assertThat(log(
                        "{\"before\":null,\"after\":" + FIRST + ",\"op\":\"c\"}",
                        "{\"before\":" + FIRST + ",\"after\":null,\"op\":\"d\"}",
                        "{\"before\":null,\"after\":" + SECOND + ",\"op\":\"c\"}"))
                .isEqualTo(second);
    }

    private static Digest log(String... rows) {
        return WrittenLog.digest(Shape.CUSTOMER, out -> Stream.of(rows)
                .forEach(row -> out.accept(new ConsumerRecord<>("log", 0, 0, null, row.getBytes(UTF_8)))));
    }
}
