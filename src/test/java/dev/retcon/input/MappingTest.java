package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.InvalidJobFile;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.input.mapping.KeyReader;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.job.settings.TableSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Envelopes, negated conditions, spellings of null, and cleaned and hashed values. */
class MappingTest {
    /** RFC 4231's second test case. */
    private static final String CLEAR = "what do ya want for nothing?";

    private static final String HASH = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";
    private static final String HASHED =
            "hmac_key: Jefe, fields: {id: {from: Email, apply: [trim, lower, hmac]}, phone: {from: [Phone, Tel], apply: hmac}}";

    @Test
    void eachRowOfAnEnvelopeIsAChangeWithAPlaceOfItsOwn() {
        Trial trial = Trial.numbered("row: data, rows: full, delete_when: {$envelope.type: DELETE}");
        assertThat(trial.send(
                        "{'t':1,'id':9,'type':'INSERT','data':[{'id':1,'type':'DELETE'},7,{'id':1,'type':'cat'}]}"))
                .isEqualTo("FULL ['1'] {type='DELETE'}; unsupported; FULL ['1'] {type='cat'}");
        assertThat(trial.changes.get(0).position()).isLessThan(trial.position());
        assertThat(trial.rejection().value()).asString().isEqualTo("7");
        assertThat(trial.send("{'t':2,'type':'DELETE','data':{'id':1,'type':'cat'}}"))
                .isEqualTo("DELETE ['1'] {}");
        assertThat(trial.send("{'t':2,'data':[]}")).isEqualTo("skipped");
    }

    @Test
    void onlyADeleteDoesWithoutARow() {
        Trial trial = Trial.numbered(
                "row: after, fields: {id: [id, before.id]}, delete_when: {op: D}, only_when: {$envelope.op: {not: STATE}}");
        assertThat(trial.send("{'t':1,'op':'D','before':{'id':1},'after':null}"))
                .isEqualTo("DELETE ['1'] {}");
        assertThat(trial.send("{'t':1,'op':'STATE'}")).isEqualTo("skipped");
        assertThat(trial.send("{'t':1,'op':'DDL','id':1}")).isEqualTo("unsupported");
        assertThat(trial.rejection().message()).contains("\"after\" is missing", "only_when");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        partial | {not: null}   | ,'x':'2025'                         | DELETE
        partial | {not: null}   | ,'x':{'a':1}                        | DELETE
        partial | {not: null}   | ,'x':null                           | PARTIAL
        partial | {not: null}   | ,'x':'#N/A'                         | PARTIAL
        partial | {not: null}   |                                     | PARTIAL
        full    | {not: null}   |                                     | FULL
        full    | {not: null}   | ,'x':'__debezium_unavailable_value' | FULL
        partial | {not: [a, 1]} |                                     | PARTIAL
        full    | {not: [a, 1]} |                                     | DELETE
        partial | {not: [a, 1]} | ,'x':'A'                            | PARTIAL
        partial | {not: [a, 1]} | ,'x':1.0                            | PARTIAL
        partial | {not: [a, 1]} | ,'x':null                           | DELETE
        """)
    void aNegatedConditionNeedsAKnownValue(String rows, String condition, String member, String kind) {
        Trial trial = Trial.numbered("rows: " + rows + ", null_values: ['#N/A'], delete_when: {x: " + condition + "}");
        assertThat(trial.send("{'id':1,'t':1" + (member == null ? "" : member) + "}"))
                .startsWith(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        x: timestamp | {not: null} | \\\\N               | FULL
        x: timestamp | {not: null} | 0000-00-00 00:00:00 | FULL
        x: timestamp | {not: null} | 2025-01-01          | DELETE
        y: string    | {not: null} | \\\\N               | FULL
        x: string    | {not: null} | \\\\N               | DELETE
        x: timestamp | {not: a}    | \\\\N               | DELETE
        x: timestamp | [null]      | \\\\N               | FULL
        """)
    void anUnloadsNullIsNullUnderNotUnlessItsColumnIsText(String column, String condition, String value, String kind) {
        Trial trial = Trial.of(
                "time_type: number, columns: {" + column + "}", "rows: full, delete_when: {x: " + condition + "}");
        assertThat(trial.send("{'id':1,'t':1,'x':'" + value + "'}")).startsWith(kind);
    }

    @Test
    void aChangeOfCaseMakesNoNull() {
        Trial trial = Trial.numbered("null_values: [NA], fields: {a: {apply: upper}, b: {apply: [trim, lower]}}");
        assertThat(trial.send("{'id':1,'t':1,'a':'Na','b':' NA '}")).isEqualTo("PARTIAL ['1'] {a='NA' b=CLEAR}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        row: data        | data.email
        row: data        | $envelope.Data.email
        row: data        | $key.email
        format: debezium | after.email
        format: debezium | $envelope.before.email
        """)
    void aHashedFieldIsNoColumnHoweverItIsNamed(String input, String from) {
        Trial trial = Trial.numbered(input + ", hmac_key: Jefe, fields: {hash: {from: " + from + ", apply: hmac}}");
        String record =
                "{'t':1,'op':'u','source':{'ts_ms':1,'lsn':1,'connector':'postgresql'},'data':ROW,'before':ROW,'after':ROW}";
        assertThat(trial.send(
                        "{\"email\":\"" + CLEAR + "\"}",
                        record.replace("ROW", "{'id':1,'t':1,'email':'" + CLEAR + "'}")))
                .endsWith("{hash='" + HASH + "'}");
    }

    @Test
    void aHashedHubSpotValueIsNoColumnUnderItsPropertysName() {
        Trial trial = new Trial("key: id, inputs: {topic: in, format: hubspot, object: contact, hmac_key: Jefe,"
                + " fields: {id: objectId, hash: {from: propertyValue, apply: hmac}}}");
        assertThat(trial.send("{'subscriptionType':'contact.propertyChange','objectId':7,'occurredAt':1,"
                        + "'propertyName':'email','propertyValue':'" + CLEAR + "'}"))
                .isEqualTo("PARTIAL ['7'] {hash='" + HASH + "'}");
    }

    @Test
    void inputsMustAgreeAboutHashing() {
        String hashing = ", fields: {email: {apply: hmac}}";
        assertThatThrownBy(() -> besideAHashingInput("hmac_key: other" + hashing))
                .isInstanceOf(InvalidJobFile.class)
                .hasMessageContaining("hmac_key: differs from that of the input x, which also hashes email");
        assertThat(besideAHashingInput("rows: full").hashWarnings())
                .singleElement()
                .asString()
                .contains("email is hashed, but not by the input y");
        assertThat(List.of(
                        "hmac_key: Jefe" + hashing,
                        "hmac_key: '${file:secrets:key}'" + hashing,
                        "exclude: email",
                        "include: name"))
                .allSatisfy(input ->
                        assertThat(besideAHashingInput(input).hashWarnings()).isEmpty());
    }

    private static Table besideAHashingInput(String input) {
        String job = """
            name: j
            tables:
              t:
                key: id
                inputs:
                  - {topic: x, time: t, hmac_key: Jefe, fields: {email: {apply: hmac}}}
                  - {topic: y, time: t, %s}
            """.formatted(input);
        return JobFile.parse(job, Path.of("."), Map.of()).table("t");
    }

    @Test
    void spellingsOfNullClearInAnyColumnAndAreNoKey() {
        String nulls = "null_values: ['#N/A', '', -999], fields: {c: {apply: trim}}";
        String record = "{'id':1,'t':1,'a':'#N/A','b':-999,'c':'  ','d':'#n/a'}";
        String expected = "PARTIAL ['1'] {a=CLEAR b=CLEAR c=CLEAR d='#n/a'}";
        assertThat(Trial.numbered(nulls).send(record)).isEqualTo(expected);
        assertThat(Trial.of("time_type: number, columns: {a: date, b: long, c: string, d: string}", nulls)
                        .send(record))
                .isEqualTo(expected);
        assertThat(Trial.numbered(nulls).send("{'id':'#N/A','t':1}")).isEqualTo("missing_key");
    }

    @Test
    void theFirstFieldThatARecordHasFeedsAColumnAndNoneBecomesOneItself() {
        Trial trial = Trial.numbered("fields: {id: [Id, Ref], tier: {from: [Tier, Level], apply: [trim, upper]}}");
        assertThat(trial.send("{'Ref':1,'t':1,'Level':'\u00A0gold '}")).isEqualTo("PARTIAL ['1'] {tier='GOLD'}");
        assertThat(trial.send("{'Id':2,'Ref':1,'t':1,'Tier':null,'Level':'gold'}"))
                .isEqualTo("PARTIAL ['2'] {tier=CLEAR}");
        assertThat(trial.send("{'Id':2,'t':1,'Tier':3}")).isEqualTo("PARTIAL ['2'] {tier=3}");
    }

    @Test
    void keysAndValuesAreHashedAfterTheyAreCleaned() {
        Trial trial = Trial.numbered(HASHED + ", tombstones: delete");
        assertThat(trial.send("{'t':1,'Email':' What do ya want for NOTHING? ','Tel':'" + CLEAR + "'}"))
                .isEqualTo("PARTIAL ['" + HASH + "'] {phone='" + HASH + "'}");
        assertThat(trial.send("{'t':1,'Email':'" + CLEAR + "','Phone':null}")).endsWith("{phone=CLEAR}");
        assertThat(trial.send(CLEAR, null)).isEqualTo("DELETE ['" + HASH + "'] {}");
        assertThat(trial.send("{'t':1,'Email':' '}")).isEqualTo("missing_key");
        assertThat(List.of(CLEAR.toUpperCase(Locale.ROOT), HASH))
                .allSatisfy(typed ->
                        assertThat(KeyReader.parse(List.of(typed), trial.table)).isEqualTo(trial.keys.get(0)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'t':1,'Email':['ana']}",
                "{'t':'ana','Email':'x'}",
                "{'t':1,'Email':'x','Tel':{'n':'ana'}}",
                "{'t':1,'Email':ana}",
                "'ana'"
            })
    void noMessageOfAHashingTableQuotesAValue(String record) {
        Trial trial = Trial.numbered(HASHED);
        trial.send(record);
        assertThat(trial.changes).isEmpty();
        assertThat(trial.rejection().message()).doesNotContain("ana");
    }

    @Test
    void theSecretComesFromAProviderIsNeverStoredAndCannotChangeUnnoticed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("secrets"), "key=Jefe\n");
        String job = """
            name: j
            kafka:
              config.providers: file
              config.providers.file.class: org.apache.kafka.common.config.provider.FileConfigProvider
            tables:
              t: {key: id, inputs: {topic: in, time: t, hmac_key: "${file:%s:key}", fields: {id: {apply: hmac}}}}
            """.formatted(file);
        Table table = JobFile.parse(job, folder, Map.of()).table("t");
        assertThat(KeyReader.parse(List.of(CLEAR), table).json()).contains(HASH);
        RecordedTable before = TableSettings.record(table, Map.of());
        assertThat(before + " " + Trial.numbered(HASHED).table).doesNotContain("Jefe");
        new SettingsEdit("t", before, TableSettings.record(table, Map.of())).requireAllowed();

        Files.writeString(file, "key=other\n");
        assertThatThrownBy(new SettingsEdit("t", before, TableSettings.record(table, Map.of()))::requireAllowed)
                .hasMessageContaining("hmac_key of the input in");
        Files.writeString(file, "");
        assertThatThrownBy(() -> new RecordDecoder(table, table.inputs().get(0)))
                .hasMessageContaining("No config provider gives a value for hmac_key");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        fields: {a: {apply: hmac}}                           | hmac_key: is required
        hmac_key: s                                          | no column is hashed
        hmac_key: s, fields: {n: {apply: hmac}}              | Make it string
        hmac_key: s, fields: {a: {apply: hmac}}, sequence: a | names a hashed field
        row: d, hmac_key: s, fields: {a: {from: d.a, apply: hmac}}, sequence: a | names a hashed field
        fields: {a: {apply: [md5]}}                          | trim or lower or upper or hmac
        fields: {a: {form: b}}                               | Did you mean from?
        fields: {a: {from: []}}                              | the name of a source field
        delete_when: {a: {}}                                 | at least one value
        delete_when: {a: {nto: 1}}                           | Did you mean not?
        null_values: [NULL]                                  | in quotes
        format: debezium, row: data                          | only for format: json
        """)
    void slipsAreFaultsOfTheJobFile(String input, String advice) {
        assertThatThrownBy(() -> Trial.of("columns: {a: string, n: long}", input))
                .isInstanceOf(InvalidJobFile.class)
                .hasMessageContaining(advice);
    }
}
