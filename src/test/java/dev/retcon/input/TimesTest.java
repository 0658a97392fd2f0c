package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.mapping.Times;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                                    | '2025-03-26T12:31:45.822Z'            | 2025-03-26T12:31:45.822Z
                                    | '2025-03-26 12:31'                    | 2025-03-26T12:31:00Z
                                    | '2025-03-26t12:31:45,5z'              | 2025-03-26T12:31:45.500Z
                                    | '2025-03-26T12:31:45.000+0530'        | 2025-03-26T07:01:45Z
                                    | '2025-03-26 12:31:45.822 -0700'       | 2025-03-26T19:31:45.822Z
                                    | '2025-03-26 12:31:45 UTC'             | 2025-03-26T12:31:45Z
                                    | '2025-03-26T12:31+01:00[Europe/Paris]'| 2025-03-26T11:31:00Z
                                    | '2025-03-26 12:31:45 Europe/Paris'    | 2025-03-26T11:31:45Z
                                    | '2025-03-26 12:31:45 Europe/Nowhere'  | bad_time
                                    | '2025-03-26/2025-03-27'               | bad_time
                                    | '2025/3/6 1:05 PM'                    | 2025-03-06T13:05:00Z
                                    | '20250326T123145Z'                    | 2025-03-26T12:31:45Z
                                    | '2025-03-26T24:00:00Z'                | 2025-03-27T00:00:00Z
                                    | 'Wed, 26 Mar 2025 12:31:45 GMT'       | 2025-03-26T12:31:45Z
                                    | 'March 26, 2025 1:05 PM'              | 2025-03-26T13:05:00Z
                                    | '26-MAR-2025'                         | 2025-03-26T00:00:00Z
                                    | '1900-01-01'                          | 1900-01-01T00:00:00Z
                                    | '03/04/2025'                          | bad_time
                                    | '2025-02-30'                          | bad_time
                                    | '2025-03-26T12:31:45 EST'             | bad_time
                                    | '2025-03-26T12:31.5'                  | bad_time
                                    | '0000-12-31'                          | bad_time
                                    | true                                  | bad_time
                                    | {}                                    | bad_time
                                    | null                                  | missing_time
                                    | ''                                    | missing_time
                                    | 1742992305                            | 2025-03-26T12:31:45Z
                                    | 1742992305.822                        | 2025-03-26T12:31:45.822Z
                                    | '1742992305822'                       | 2025-03-26T12:31:45.822Z
                                    | 1742992305822001                      | 2025-03-26T12:31:45.822001Z
                                    | 1742992305822001999                   | 2025-03-26T12:31:45.822001Z
                                    | 0                                     | 1970-01-01T00:00:00Z
                                    | 126230400                             | 1974-01-01T00:00:00Z
                                    | 126230399                             | bad_time
                                    | 20250105                              | bad_time
                                    | '20250105'                            | bad_time
                                    | -1                                    | bad_time
                                    | 1e999                                 | bad_time
            max_future: none        | 7258118399                            | 2199-12-31T23:59:59Z
            max_future: none        | 7300000000                            | bad_time
            max_future: none        | '9999-12-31T23:59:59-01:00'           | bad_time
                                    | '2026-01-02'                          | 2026-01-02T00:00:00Z
                                    | '2026-01-02T00:00:00.000001'          | bad_time
            max_future: 2d          | '2026-01-03'                          | 2026-01-03T00:00:00Z
            time_unit: s            | -60                                   | 1969-12-31T23:59:00Z
            time_unit: us           | '5'                                   | 1970-01-01T00:00:00.000005Z
            time_unit: s            | 1742992305822                         | bad_time
            time_zone: Europe/Paris | '2025-07-01'                          | 2025-06-30T22:00:00Z
            time_zone: Europe/Paris | '2025-07-01T00:00Z'                   | 2025-07-01T00:00:00Z
            time_format: dd/MM/yyyy | '03/04/2025'                          | 2025-04-03T00:00:00Z
            time_format: dd/MM/yyyy | '31/04/2025'                          | bad_time
            time_format: yyyyMMdd   | 20250105                              | 2025-01-05T00:00:00Z
            time_format: yyyyMMddHH | 1999133000                            | bad_time
            time_format: yyyy-MM    | '2025-03'                             | 2025-03-01T00:00:00Z
            time_format: yyyy-QQQ   | '2025-Q3'                             | 2025-07-01T00:00:00Z
            time_format: yyyy-QQ    | '2025-05'                             | bad_time
            time_format: yyyy-ww    | '2025-30'                             | bad_time
            time_format: M/d/yy h:mm a | '3/4/25 1:05 pm'                   | 2025-03-04T13:05:00Z
            time_format: M/d/yy h:mm   | '3/4/25 1:05'                      | bad_time
            time_format: d.M.yyyy H:mm XXX | '4.3.2025 1:05 +01:00'         | 2025-03-04T00:05:00Z
            """)
    void readsATimeOrSaysWhyNot(String setting, String sent, String expected) {
        Trial trial = Trial.of("", setting == null ? "" : setting);
        String result = trial.send("{'id':1,'t':" + sent + "}");
        assertThat(trial.changes.isEmpty() ? result : trial.time()).isEqualTo(expected);
    }

    @Test
    void adviceNamesTheSetting() {
        Trial trial = Trial.of("", "");
        trial.send("[{'id':1,'t':60},{'id':1,'t':'03/04/2025'},{'id':1,'t':'2199-01-01'},{'id':1,'t':45742.5}]");
        assertThat(trial.rejections.get(0).message()).contains("time_unit");
        assertThat(trial.rejections.get(1).message()).contains("time_format");
        assertThat(trial.rejections.get(2).message()).contains("max_future");
        assertThat(trial.rejections.get(3).message()).contains("spreadsheets");
    }

    @Test
    void digitsPastTheMicrosecondOnlyOrder() {
        Trial trial = Trial.of("", "");
        trial.send("{'id':1,'t':'1969-12-31T23:59:59.999999250Z'}");
        assertThat(List.of(trial.position().time(), trial.position().nanos())).containsExactly(-1L, 250L);
    }

    @Test
    void aDayIsTakenInTheZoneAndItsTimeOnlyOrders() {
        Trial trial = Trial.of("time_type: date", "time_zone: Asia/Tokyo");
        trial.send("{'id':1,'t':'2025-03-25T23:00:00Z'}");
        assertThat(trial.position().time()).isEqualTo(LocalDate.of(2025, 3, 26).toEpochDay());
        assertThat(trial.position().nanos()).isEqualTo(Duration.ofHours(-1).toNanos());
    }

    @Test
    void numbersAsTimesAreWholeAndBeforeTheOpenEnd() {
        Trial trial = Trial.of("time_type: number, open_end: 9999", "");
        assertThat(trial.send("[{'id':1,'t':1.5},{'id':1,'t':'2025-01-01'},{'id':1,'t':9999},{'id':1,'t':'-2.0'}]"))
                .isEqualTo("bad_time; bad_time; bad_time; PARTIAL ['1'] {}");
        assertThat(trial.position().time()).isEqualTo(-2);
    }

    @Test
    void sequencesOrderMissingThenNumbersThenText() {
        Trial trial = Trial.numbered("sequence: [n]");
        for (String n : List.of("null", "-1", "'9'", "10", "'1e2'", "99999999999999999999", "'A'", "'a'")) {
            assertThat(trial.send("{'id':1,'t':1,'n':" + n + "}")).isEqualTo("PARTIAL ['1'] {}");
        }
        assertThat(trial.changes)
                .map(change -> change.position().sequence().get(0))
                .doesNotHaveDuplicates()
                .isSorted();
        assertThat(trial.send("{'id':1,'t':1,'n':[1]}")).isEqualTo("bad_value");
    }

    @Test
    void anEndAddsADeleteAheadOfItsTime() {
        Trial trial = Trial.of("time_type: number, lineage: true, open_end: 99", "rows: full, until: e, sequence: [n]");
        assertThat(trial.send("{'id':1,'t':1,'e':5,'n':1,'v':1}")).isEqualTo("FULL ['1'] {v=1}; DELETE ['1'] {}");
        assertThat(trial.position())
                .isEqualTo(new Position(
                        5, Position.AHEAD, List.of(), new LogPlace(new InputId("in", 0), 0, 0, 0, 1_767_225_600_000L)));
        assertThat(trial.changes.get(1).origin()).isNull();
        for (String open : List.of("null", "''", "99")) {
            assertThat(trial.send("{'id':1,'t':1,'e':" + open + "}")).isEqualTo("FULL ['1'] {}");
        }
        assertThat(trial.send("{'id':1,'t':5,'e':5}")).isEqualTo("DELETE ['1'] {}; DELETE ['1'] {}");
        assertThat(trial.send("[{'id':1,'t':5,'e':4},{'id':1,'t':5,'e':100}]")).isEqualTo("bad_time; bad_time");
    }

    @Test
    void underLastSeenAnEndRepeatsTheRow() {
        Trial trial = Trial.of("time_type: number, valid_to: last_seen", "rows: full, until: e");
        assertThat(trial.send("{'id':1,'t':1,'e':5,'v':1}")).isEqualTo("FULL ['1'] {v=1}; FULL ['1'] {v=1}");
        assertThat(trial.position().time()).isEqualTo(5);
        assertThat(trial.send("{'id':1,'t':7,'e':7,'v':2}")).isEqualTo("FULL ['1'] {v=2}");
    }

    @Test
    void aFarEndIsOpenOnlyIfTheTableSaysSo() {
        String row = "{'id':1,'t':'2025-01-01','e':'9999-12-31'}";
        String input = "rows: full, until: e, time_zone: Europe/Paris";
        assertThat(Trial.of("open_end: '9999-12-31'", input).send(row)).isEqualTo("FULL ['1'] {}");
        Trial trial = Trial.of("", input);
        assertThat(trial.send(row)).isEqualTo("bad_time");
        assertThat(trial.rejection().message()).contains("open_end");
    }

    @Test
    void readsWhatAUserTypes() {
        assertThat(Times.parse("1970-01-01 00:00:01", Trial.of("", "").table)).isEqualTo(1_000_000);
        assertThat(Times.parse("1970-01-03", Trial.of("time_type: date", "").table))
                .isEqualTo(2);
        assertThat(Times.parse("2024", Trial.numbered("").table)).isEqualTo(2024);
        assertThatThrownBy(() -> Times.parse("yesterday", Trial.of("", "").table))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("yesterday", "2025-03-26");
    }
}
