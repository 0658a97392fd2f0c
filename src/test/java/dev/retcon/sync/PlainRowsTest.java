package dev.retcon.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.output.Cells;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cut reads what Retcon usually writes, and never gives another row than the parser does. */
class PlainRowsTest {
    private static final Set<String> COLUMNS = new LinkedHashSet<>(List.of("id", "name", "score", "active", "note"));
    private static final String ROW = "{\"id\":70,\"name\":\"Zoë, {}\",\"score\":-0.25,\"active\":true,\"note\":null}";

    private final PlainRows rows = new PlainRows(COLUMNS);

    @ParameterizedTest
    @ValueSource(strings = {ROW, "{\"id\":0}", "{\"id\":\"\",\"active\":false}"})
    void itReadsRowsAndKeys(String json) {
        assertReadAsParsed(rows.read(json.getBytes(UTF_8)), json.getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{}",
                "{\"id\":}",
                "{\"id\":\"}",
                "{\"id\":\"a\\\"\"}",
                "{\"id\":[1]}",
                "{\"id\":1,\"other\":2}",
                "{\"id\":1,\"note\":2,\"name\":3}",
                ",\"name\":1}"
            })
    void itLeavesOtherRecordsToTheCodec(String json) {
        assertThat(rows.read(json.getBytes(UTF_8))).isNull();
    }

    @Test
    void aDamagedRowIsLeftOrReadAsTheParserReadsIt() {
        byte[] whole = ROW.getBytes(UTF_8);
        for (int at = 0; at < whole.length; at++) {
            for (int value = 0; value < 256; value++) {
                byte[] damaged = whole.clone();
                damaged[at] = (byte) value;
                StagedRow row = rows.read(damaged);
                if (row != null) {
                    assertReadAsParsed(row, damaged);
                }
            }
        }
    }

    private static void assertReadAsParsed(StagedRow row, byte[] json) {
        StagedRow parsed = StagedRow.of(Cells.parse(json), COLUMNS);
        for (int i = 0; i < COLUMNS.size(); i++) {
            assertThat(row.get(i)).isEqualTo(parsed.get(i));
        }
        assertThat(parsed.undeclared()).isNull();
    }
}
