package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and names as databases, spreadsheets and CRMs really send them. */
class OrdinaryValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2025-03-26 12:31 America/New_York    |                  | 2025-03-26T16:31:00Z
            2025-03-26 12:31 AM America/New_York |                  | 2025-03-26T04:31:00Z
            /Date(1735718400250+0200)/           |                  | 2025-01-01T08:00:00.250Z
            /Date(-1000)/                        |                  | 1969-12-31T23:59:59Z
            20.02.2025                           |                  | 2025-02-20T00:00:00Z
            3.4.2025 9:05:01,5 +01:00            |                  | 2025-04-03T08:05:01.500Z
            17-JUN-50                            | dd-MMM-yy        | 1950-06-17T00:00:00Z
            250617                               | yyMMdd           | 2025-06-17T00:00:00Z
            17.06.98 10:00                       | dd.MM.uu[ HH:mm] | 1998-06-17T10:00:00Z
            """)
    void times(String sent, String format, String instant) {
        Trial trial = Trial.of("", format == null ? "" : "time_format: '" + format + "'");

        assertThat(trial.send("{'id':1,'t':'" + sent + "'}")).startsWith("PARTIAL");
        assertThat(trial.time()).isEqualTo(instant);
    }

    @Test
    void aDottedDateDoesNotOverruleAPatternThatPutsTheMonthFirst() {
        assertThat(Trial.of("", "time_format: MM.dd.yyyy").send("{'id':1,'t':'13.02.2025'}"))
                .isEqualTo("bad_time");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\\\N", "NULL", "0000-00-00", "0000-00-00 00:00:00", "0000-00-00 00:00:00.000000"})
    void wordsForNullAreNullWhereNoTextBelongs(String word) {
        Trial trial = Trial.of("columns: {a: long, b: decimal, c: boolean, d: date, e: timestamp, f: string}", "");

        assertThat(trial.send("{'id':1,'t':0,'a':'X','b':'X','c':'X','d':'X','e':'X','f':'X'}".replace("X", word)))
                .endsWith("{a=CLEAR b=CLEAR c=CLEAR d=CLEAR e=CLEAR f='" + word + "'}");
        assertThat(Trial.of("", "rows: full, until: u").send("{'id':1,'t':0,'u':'" + word + "'}"))
                .isEqualTo("FULL ['1'] {}");
    }

    @Test
    void postgresqlsBooleans() {
        assertThat(Trial.of("columns: {a: boolean, b: boolean}", "").send("{'id':1,'t':0,'a':'t','b':'F'}"))
                .endsWith("{a=true b=false}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s                   | 0/FFFF28 | 0/10000A8
            s                   | 9/FFFFFF | A/0
            {field: s, as: hex} | FF       | 100
            {field: s, as: hex} | 1e5      | 200
            {field: s, as: hex} | 0x99     | a0
            """)
    void hexadecimalPositionsGoByValue(String entry, String earlier, String later) {
        Trial trial = Trial.of("", "sequence: [" + entry + "]");
        trial.send("{'id':1,'t':0,'s':'" + later + "'}");

        assertThat(trial.send("{'id':1,'t':0,'s':'" + earlier + "'}")).isEqualTo("PARTIAL ['1'] {}");
        assertThat(trial.position()).isLessThan(trial.changes.get(0).position());
        assertThat(trial.send("{'id':1,'t':0,'s':'G'}").equals("bad_value")).isEqualTo(entry.contains("hex"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.23457E+11       | bad_value
            1,23457E+11       | bad_value
            1E+12             | bad_value
            1.23456789012E+11 | PARTIAL
            1e+05             | PARTIAL
            """)
    void aRoundedKeyIsRejected(String key, String result) {
        assertThat(Trial.of("", "").send("{'id':'" + key + "','t':0}")).startsWith(result);
    }

    @Test
    void aFieldFeedsTheColumnThatItPlainlyNames() {
        Trial trial = Trial.of("columns: {first_name: string}", "delete_when: {__deleted: true}");

        assertThat(trial.send("{'ID':1,'t':0,'FirstName':'a','deleted':true}"))
                .isEqualTo("PARTIAL ['1'] {first_name='a'}");
        assertThat(trial.send("{'id':1,'t':0,'First Name':'a','first_name':'b'}"))
                .endsWith("{first_name='b'}");
        assertThat(trial.send("{'id':1,'t':0,'First Name':'a','first-name':'b'}"))
                .isEqualTo("malformed");
        assertThat(Trial.of("columns: {a_b: string, ab: string}", "").send("{'id':1,'t':0,'ab':'x'}"))
                .endsWith("{ab='x'}");
    }

    @Test
    void aNameThatNoRecordHasIsWarnedOfUntilOneHasIt() {
        Trial trial = Trial.of("track: [teir, Plan]", "delete_when: {opp: delete}");
        assertThat(trial.warnings()).isEmpty();

        trial.send("{'id':1,'t':0,'tier':'a','plan':'b','op':'update'}");
        assertThat(trial.warnings())
                .containsExactlyInAnyOrder(
                        "track of the table t names \"teir\", which was not found in any record. The nearest name is \"tier\".",
                        "delete_when of the table t names \"opp\", which was not found in any record. The nearest name is \"op\".");

        trial.send("{'id':1,'t':0,'teir':'a','opp':null}");
        assertThat(trial.warnings()).isEmpty();
    }

    @Test
    void aRedactedHubSpotPropertyIsUnchanged() {
        assertThat(
                        new Trial("key: objectId, inputs: {topic: in, format: hubspot, object: contact}")
                                .send(
                                        "{'objectId':1,'occurredAt':1,'subscriptionType':'contact.propertyChange','propertyName':'ssn','propertyValue':'REDACTED'}"))
                .isEqualTo("PARTIAL ['1'] {}");
    }

    @Test
    void aReportsShortIdsAreTheFeedsLongOnes() {
        Trial trial = new Trial(
                "key: Id, columns: {OwnerId: string, Name: string}, inputs: [{topic: in, time: t, rows: full},"
                        + " {topic: feed, format: salesforce, object: Account}]");

        assertThat(trial.send("{'Id':'a','t':0,'OwnerId':'0055g00000AbCdE','Name':'0055g00000AbCdE'}"))
                .endsWith("{Name='0055g00000AbCdE' OwnerId='0055g00000AbCdEAAV'}");
    }

    @ParameterizedTest
    @CsvSource({"next_start, 20, 40", "last_seen, 10, 40"})
    void anImportedEndIsVoidOnceALaterRowHasTakenOver(String validTo, long firstEnd, long secondEnd) {
        Trial trial = Trial.of("time_type: number, valid_to: " + validTo, "rows: full, until: u");
        trial.send("[{'id':1,'t':10,'u':25,'v':'a'},{'id':1,'t':20,'u':40,'v':'b'},{'id':1,'t':20,'v':'b'}]");

        assertThat(trial.versions()).extracting(Version::to).containsExactly(firstEnd, secondEnd);
    }
}
