package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.TimeType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonBufferTest {
    private static final DateTimeFormatter MICROS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    @Test
    void timesAreSpelledAsJavaSpellsThemWhateverCameBefore() {
        JsonBuffer buffer = new JsonBuffer();
        Random random = new Random(1);
        long day = 0;
        for (int i = 0; i < 10_000; i++) {
            long micros = day * MICROS_PER_DAY + random.nextLong(MICROS_PER_DAY);

            buffer.cutTo(0).addTimestamp(micros).addTime(TimeType.DATE, day);

            assertThat(new String(buffer.toBytes(), UTF_8))
                    .isEqualTo(
                            "\"%s\"\"%s\"",
                            MICROS.format(Instant.EPOCH
                                    .plus(micros / 1000, ChronoUnit.MILLIS)
                                    .plusNanos(micros % 1000 * 1000)),
                            LocalDate.ofEpochDay(day));
            day = random.nextBoolean() ? day + random.nextInt(2) : random.nextLong(-1_000_000, 4_000_000);
        }
    }
}
