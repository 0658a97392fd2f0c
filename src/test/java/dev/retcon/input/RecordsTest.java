package dev.retcon.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Origin;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordsTest {
    private final Trial trial = Trial.numbered("");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "42",
                "null",
                "'text'",
                "{'id':1,'t':",
                "{'id':1,'t':1,'v':'open",
                "{'id':1,'t':1,}",
                "{'id':1,'t':1} {'id':1,'t':2}",
                "{'id':1,'t':1,'v':NaN}",
                "{'id':1,'t':1,'v':01}",
                "{'id':1,'t':1,'v':'a\nb'}",
                "{'id':1,'t':1,'v':1,'v':1}",
                "{'id':1,'t':1,'v':[{'a':1,'\\u0061':2}]}",
                "{'id':1,'t':1,'v':'\\ud800'}",
                "{'id':1,'t':1,'v':'\\udc00\\ud800'}",
                "{'id':1,'t':1,'\\ud800':1}",
                "[{'id':1,'t':1},{'id':2,'t':",
                "[{'id':1,'t':1},oops]",
                "[{'id':1,'t':1}] 1"
            })
    void malformedRecordChangesNothingAndKeepsItsBytes(String record) {
        assertThat(trial.send("k", record)).isEqualTo("malformed");
        assertThat(trial.rejection().value()).isEqualTo(Trial.json(record));
        assertThat(trial.rejection().key()).isEqualTo(Trial.json("k"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"e9", "c0af", "eda080", "f4908080", "e282", "ff"})
    void bytesThatAreNotUtf8AreMalformed(String hex) {
        String bad = new String(HexFormat.of().parseHex(hex), ISO_8859_1);
        byte[] record = ("{\"id\":1,\"t\":1,\"v\":\"" + bad + "\"}").getBytes(ISO_8859_1);
        assertThat(trial.send(null, record, Map.of())).isEqualTo("malformed");
        assertThat(trial.rejection().message()).contains("not UTF-8 at byte 19");
    }

    @Test
    void utf16IsMalformedButAByteOrderMarkIsNot() {
        assertThat(trial.send(null, "{\"id\":1,\"t\":1}".getBytes(UTF_16LE), Map.of()))
                .isEqualTo("malformed");
        assertThat(trial.send("\uFEFF {'id':1,'t':1,'v':'a'}")).isEqualTo("PARTIAL ['1'] {v='a'}");
    }

    @Test
    void textHasOneSpellingHoweverItWasEscaped() {
        String plain = trial.send("{'id':'é','t':1,'😀':'😀/\\n'}");
        assertThat(plain).isEqualTo("PARTIAL ['é'] {😀='😀/\\n'}");
        assertThat(trial.send("{'id':'\\u00E9','t':1,'\\ud83d\\ude00':'\\ud83d\\ude00\\/\\u000a'}"))
                .isEqualTo(plain);
    }

    @Test
    void aBadElementCostsOnlyItself() {
        String deep = "{'id':3,'t':1,'v':" + "[".repeat(200) + "]".repeat(200) + "}";
        List<String> bad =
                List.of("7", "'a'", "{ 'id':2 }", "{'id':2,'t':1,'o':{'a':1,'a':2},'z':[1]}", deep, "[]", "1e9999");
        assertThat(trial.send("[{'id':1,'t':1}, " + String.join(" ,\n", bad) + ",{'id':4,'t':1}]"))
                .isEqualTo("PARTIAL ['1'] {}; malformed; malformed; missing_time; malformed; over_limit; malformed;"
                        + " over_limit; PARTIAL ['4'] {}");
        assertThat(trial.rejections)
                .map(rejection -> new String(rejection.value(), UTF_8).replace('"', '\''))
                .isEqualTo(bad);
        assertThat(trial.position().place().element()).isEqualTo(8);
    }

    @Test
    void anEmptyArrayIsCounted() {
        assertThat(trial.send("[]")).isEqualTo("skipped");
    }

    @Test
    void twoInputsOnOneTopicReportAnUnreadableRecordOnce() {
        Trial two = new Trial("key: [id], time_type: number, inputs: [{topic: in, time: t, only_when: {k: a}},"
                + " {topic: in, time: u, only_when: {k: b}}]");
        assertThat(two.send("{")).isEqualTo("malformed");
        assertThat(two.send("{'id':1,'k':'b'}")).isEqualTo("skipped; missing_time");
        assertThat(two.rejection().place().input().ordinal()).isEqualTo(1);
    }

    @Test
    void aMessageNamesTheFieldWhatWasFoundAndTheSetting() {
        Trial typed = Trial.of("time_type: number, columns: {n: long}", "fields: {n: size}");
        typed.send("{'id':1,'t':1,'size':'big\\n" + "x".repeat(5_000) + "'}");
        assertThat(typed.rejection().message())
                .contains("\"size\"", "big\\nxx", "...", "long", "columns")
                .hasSizeLessThan(250);
    }

    @Test
    void lineageNamesTheFileOrElseThePlace() {
        Trial traced = Trial.of("time_type: number, lineage: true", "");
        traced.send("{'id':1,'t':1}");
        traced.send(null, Trial.json("{'id':1,'t':1}"), Map.of(InputRecord.FILE_HEADER, Trial.json("a.csv")));
        assertThat(traced.changes)
                .map(Change::origin)
                .containsExactly(new Origin("in/0/0", Trial.NOW), new Origin("a.csv", Trial.NOW));
    }

    @Test
    void equalColumnNamesAreOneInstance() {
        trial.send("{'id':1,'t':1,'email':1}");
        trial.send("{'email':2,'id':2,'t':1}");
        assertThat(trial.changes.get(1).patch().name(0))
                .isSameAs(trial.changes.get(0).patch().name(0));
    }
}
