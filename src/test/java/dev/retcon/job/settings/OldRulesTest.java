package dev.retcon.job.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.state.Documents;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OldRulesTest {
    private static final Table PRESENT = table("max_row_bytes: 5000");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "track: [b, a]",
                "track: []",
                "track_except: [a], new_version: on_event, valid_to: last_seen",
                "open_end: 9999-12-31, prefer: {a: [y, x], b: [y]}, present_in: [x, y]"
            })
    void whatAnEarlierReleaseStoredGivesTheSameTableAgain(String settings) {
        Table written = table(settings);

        RecordedTable typed =
                OldRules.typed(asText(written), PRESENT, List.of()).orElseThrow();

        assertThat(RestoredRules.of(PRESENT, typed)).isEqualTo(written);
    }

    @Test
    void aNameWithTheSeparatorIsNotGuessedAt() {
        RecordedTable old = asText(table("track: ['a, b']"));

        assertThat(OldRules.typed(old, PRESENT, List.of(new NameUse("track", "a, b", true, null))))
                .isEmpty();
    }

    private static RecordedTable asText(Table table) {
        return Documents.read(
                Documents.write(OldSpelling.of(TableSettings.record(table, Map.of()))), RecordedTable.class);
    }

    private static Table table(String settings) {
        String inputs = "inputs: [{topic: one, time: t, source: x}, {topic: two, time: t, source: y}]";
        return JobFile.parse(
                        "name: j\ntables: {t: {key: [id], " + inputs + ", " + settings + "}}", Path.of("."), Map.of())
                .table("t");
    }
}
