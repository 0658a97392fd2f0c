package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and rows as particular sources spell them. */
class SourceSpellingsTest {
    @ParameterizedTest
    @ValueSource(strings = {"true", "1", "'1'", "'T'", "' True'"})
    void aConditionTakesEverySpellingOfABoolean(String value) {
        String record = "{'id':1,'t':1,'gone':" + value + "}";

        assertThat(Trial.numbered("delete_when: {gone: true}").send(record)).startsWith("DELETE");
        assertThat(Trial.numbered("delete_when: {gone: {not: true}}").send(record))
                .startsWith("PARTIAL");
        assertThat(Trial.numbered("delete_when: {gone: false}").send(record)).startsWith("PARTIAL");
    }

    @Test
    void aColumnOfTextKeepsItsLetters() {
        Trial trial = Trial.of("columns: {sex: string}", "only_when: {sex: false}");

        assertThat(trial.send("{'id':1,'t':0,'sex':'f'}")).isEqualTo("skipped");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "NAN", "Infinity", "-Infinity", "inf", "NEGATIVE_INFINITY"})
    void whatIsNoFiniteNumberIsNull(String value) {
        Trial trial = Trial.of("columns: {a: decimal, b: long, c: string}", "");

        assertThat(trial.send("{'id':1,'t':0,'a':'X','b':'X','c':'X'}".replace("X", value)))
                .isEqualTo("PARTIAL ['1'] {a=CLEAR b=CLEAR c='" + value + "'}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'BOI='", "'AeJA'", "{'scale':2,'value':'BOI='}"})
    void aDecimalInBase64NamesTheConnectorsSetting(String value) {
        Trial trial = new Trial("key: id, columns: {sum: decimal}, inputs: {topic: in, format: debezium}");

        assertThat(trial.send("{'op':'c','source':{'ts_ms':1},'after':{'id':1,'sum':" + value + "}}"))
                .isEqualTo("bad_value");
        assertThat(trial.rejection().message()).contains("decimal.handling.mode");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            io.debezium.time.Timestamp,              41400000,               03:30
            io.debezium.time.MicroTimestamp,         41400000000,            03:30
            io.debezium.time.IsoTimestamp,           "1970-01-01T11:30:00Z", 03:30
            io.debezium.time.ZonedTimestamp,         "1970-01-01T11:30:00Z", 11:30
            org.apache.kafka.connect.data.Timestamp, 41400000,               11:30
            """)
    void aTimeWithoutAZoneIsInTheInputs(String type, String value, String inUtc) {
        Trial trial = Trial.of("", "time_zone: Asia/Shanghai");
        String schema = "{'type':'struct','fields':[{'field':'t','name':'X'},{'field':'v','name':'X'}]}";

        assertThat(trial.send("{'schema':%s,'payload':{'id':1,'t':%s,'v':%s}}"
                        .formatted(schema.replace("X", type), value, value)))
                .endsWith("{v='1970-01-01T" + inUtc + ":00.000000Z'}");
        assertThat(trial.time()).isEqualTo("1970-01-01T" + inUtc + ":00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'op':'d','data':[]                    | missing_key
            'op':'d','data':[],'id':1             | DELETE ['1'] {}
            'op':'u','data':[]                    | skipped
            'op':'u','data':'{\\'id\\':1}'        | PARTIAL ['1'] {}
            'op':'u','data':'[{\\'id\\':1}]'      | PARTIAL ['1'] {}
            'op':'u','data':['{\\'id\\':1}']      | PARTIAL ['1'] {}
            'op':'u','data':'{\\'id\\':'          | unsupported
            """)
    void aRowMayBeTextOrAnEmptyList(String members, String result) {
        assertThat(Trial.numbered("row: data, delete_when: {op: d}").send("{'t':1," + members + "}"))
                .isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            owner_id | OwnerId  | fields: {}                                           | fields: {}                  | AAA
            owner    | OWNERID  | fields: {owner: OWNERID}                             | fields: {}                  | AAA
            owner    | Owner ID | fields: {owner: Owner ID}, source: reports           | fields: {}                  | AAA
            dealer   | Dealer   | fields: {dealer: {apply: [salesforce_id]}}           | fields: {dealer: Dealer__c} | AAA
            taxId    | Tax ID   | fields: {taxId: Tax ID}                              | fields: {taxId: Tax_ID__c}  | ''
            tax_id   | tax_id   | source: billing                                      | fields: {}                  | ''
            """)
    void aShortIdIsKnownByItsFieldsName(String column, String field, String export, String feed, String added) {
        Trial trial = new Trial(("key: id, columns: {%s: string}, inputs: [{topic: in, time: t, rows: full, %s},"
                        + " {topic: live, format: salesforce, object: Account, %s}]")
                .formatted(column, export, feed));

        assertThat(trial.send("{'id':1,'t':0,'" + field + "':'005000000000001'}"))
                .endsWith("='005000000000001" + added + "'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: salesforce, object: Account | ChangeEventHeader.changeOrigin
            format: hubspot, object: contact    | portalId
            """)
    void aCrmsFilterMayNameOnlyWhatEveryEventHas(String input, String ofEnvelope) {
        String table = "key: code, inputs: {topic: in, " + input + ", only_when: {%s: x}}";

        assertThat(new Trial(table.formatted("code: x, $header.h: x, " + ofEnvelope)).table.inputs())
                .hasSize(1);
        assertThatThrownBy(() -> new Trial(table.formatted("Type"))).hasMessageContaining("keep_when");
    }
}
