package dev.retcon.input.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UsualTimeTest {
    private static final List<String> SAMPLES = List.of(
            "2025-03-26",
            "2024-02-29 02:30:00",
            "2025-03-30T02:30:59.5",
            "2025-12-31T23:59:59.123456789012Z",
            "0001-01-01T00:00:00+01:00",
            "2025-10-26T02:31:45.822-0730",
            "2025-03-26 12:31:45+01");

    @Test
    void whatItReadsThePatternReadsAlike() {
        Random random = new Random(1);
        ZoneId zone = ZoneId.of("Europe/Paris");
        SAMPLES.forEach(
                sample -> assertThat(UsualTime.parse(sample, zone)).as(sample).isNotNull());
        for (int i = 0; i < 100_000; i++) {
            StringBuilder text = new StringBuilder(SAMPLES.get(random.nextInt(SAMPLES.size())));
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                String typed = String.valueOf("01234569-+:.,TZ z".charAt(random.nextInt(17)));
                text.replace(at, at + random.nextInt(2), random.nextInt(5) == 0 ? "" : typed);
            }
            ZonedDateTime usual = UsualTime.parse(text.toString(), zone);
            if (usual != null) {
                assertThat(usual).as("%s", text).isEqualTo(IsoTime.parseByPattern(text.toString(), zone));
            }
        }
    }
}
