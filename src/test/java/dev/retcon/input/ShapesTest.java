package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings for what CRMs send: pairs, plain ids, inclusive ends, and values that mean something else. */
class ShapesTest {
    private static final String PIVOT = "pivot: {name: f, value: v}";

    @Test
    void aPivotSetsTheOneColumnThatItNames() {
        Trial trial = Trial.numbered(PIVOT + ", delete_when: {op: delete}");
        assertThat(trial.send("{'id':1,'t':1,'f':'city','old':'Rome','v':'Graz'}"))
                .isEqualTo("PARTIAL ['1'] {city='Graz'}");
        assertThat(trial.send("{'id':1,'t':2,'f':'city','v':''}")).isEqualTo("PARTIAL ['1'] {city=CLEAR}");
        assertThat(trial.send("{'id':1,'t':3,'f':'city'}")).isEqualTo("PARTIAL ['1'] {city=CLEAR}");
        assertThat(trial.send("{'id':1,'t':4,'op':'delete'}")).isEqualTo("DELETE ['1'] {}");
        assertThat(trial.send("{'id':1,'t':5,'v':'Graz'}")).isEqualTo("unsupported");
        assertThat(trial.rejection().entities()).containsExactly(trial.keys.get(0));
    }

    @Test
    void aPivotCannotNameAnotherKeyOrTime() {
        Trial trial = Trial.of("time_type: number, columns: {t: long}", PIVOT);
        assertThat(trial.send("{'id':1,'t':1,'f':'id','v':2}")).isEqualTo("PARTIAL ['1'] {}");
        assertThat(trial.send("{'id':1,'t':2,'f':'t','v':'9'}")).isEqualTo("PARTIAL ['1'] {t=9}");
        assertThat(trial.position().time()).isEqualTo(2);
    }

    @Test
    void fieldsRenameAndHashAPivotsNames() {
        Trial trial = Trial.numbered(PIVOT
                + ", hmac_key: k, exclude: [Fax], fields: {by: user, label: f, mail: {from: Email, apply: [hmac]}}");
        assertThat(trial.send("{'id':1,'t':1,'f':'Email','v':'a@b.c','user':'u'}"))
                .matches("PARTIAL \\['1'] \\{by='u' mail='\\p{XDigit}{64}'}");
        assertThat(trial.send("{'id':1,'t':2,'f':'Fax','v':'5'}")).isEqualTo("PARTIAL ['1'] {}");
    }

    @Test
    void aFieldThatIsHashedOrExcludedLeavesItsListOfPairs() {
        Trial trial =
                Trial.numbered("hmac_key: k, exclude: [list.in.fax], fields: {mail: {from: list.mail, apply: [hmac]}}");
        assertThat(
                        trial.send(
                                "{'id':1,'t':1,'list':[{'key':'mail','value':'a@b.c'},{'key':'in','value':{'fax':5,'tel':6}},7]}"))
                .matches("\\QPARTIAL ['1'] {list=[{'key':'in','value':{'tel':6}},7] mail='\\E\\p{XDigit}{64}'}");
        assertThat(trial.send("{'id':1,'t':1,'list':[{'key':'mail','value':1},{'key':'mail','value':2}]}"))
                .isEqualTo("malformed");
    }

    @Test
    void aPlainRowKeepsItsSpelling() {
        assertThat(Trial.numbered("row: ids, fields: {id: $row}").send("{'t':1,'ids':['1.10',7,null]}"))
                .isEqualTo("PARTIAL ['1.10'] {}; PARTIAL ['7'] {}; unsupported");
        assertThat(Trial.numbered("row: ids").send("{'id':1,'t':1,'ids':[7]}")).isEqualTo("unsupported");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        map: {a: b, b: c}                   | 'a'               | 'b'
        map: {1: 2}                         | 1                 | 2
        map: {a: z}                         | ['a','b']         | ['z','b']
        map: {Old: New}, apply: [trim]      | ' Old '           | 'New'
        map: {Old: New}, apply: [lower]     | 'Old'             | 'new'
        apply: [sort]                       | [10,'a',9]        | [9,10,'a']
        apply: [sort, lower]                | ['B','a']         | ['a','b']
        apply: [trim, sort], map: {a: z}    | 'c; a;b'          | 'b;c;z'
        apply: [sort]                       | null              | CLEAR
        null_values: [NA]                   | 'NA'              | CLEAR
        null_values: [NA], apply: [trim]    | ' NA'             | CLEAR
        """)
    void anEntryOfFieldsChangesOnlyItsOwnColumn(String entry, String sent, String kept) {
        assertThat(Trial.numbered("fields: {a: {" + entry + "}}").send("{'id':1,'t':1,'a':" + sent + ",'b':'NA'}"))
                .isEqualTo("PARTIAL ['1'] {a=" + kept + " b='NA'}");
    }

    @Test
    void aValueIsMappedBeforeItIsHashed() {
        Trial trial = Trial.numbered("hmac_key: k, fields: {a: {map: {x: y}, apply: [hmac]}}");
        assertThat(trial.send("{'id':1,'t':1,'a':'x'}")).isEqualTo(trial.send("{'id':1,'t':1,'a':'y'}"));
    }

    @Test
    void aColumnHasItsOwnMeaningOfNull() {
        String record = "{'id':1,'t':1,'a':null,'b':null}";
        assertThat(Trial.numbered("fields: {a: {nulls: ignore}}").send(record)).isEqualTo("PARTIAL ['1'] {b=CLEAR}");
        assertThat(Trial.numbered("nulls: ignore, fields: {a: {nulls: clear}}").send(record))
                .isEqualTo("PARTIAL ['1'] {a=CLEAR}");
        assertThat(Trial.numbered("rows: full, fields: {a: {nulls: ignore}}").send(record))
                .isEqualTo("FULL ['1'] {a=KEEP}");
    }

    @ParameterizedTest
    @CsvSource({
        "1ms, UTC, 2025-03-30T23:59:59.999, 2025-03-31T00:00:00Z",
        "1d, Europe/Paris, 2025-03-30, 2025-03-30T22:00:00Z",
        "1d, Europe/Paris, 9999-12-31, 2024-12-31T23:00:00Z"
    })
    void anInclusiveEndMovesOnUnlessItIsOpen(String plus, String zone, String end, String lastChange) {
        Trial trial =
                Trial.of("open_end: 9999-12-31", "rows: full, until: e, until_plus: " + plus + ", time_zone: " + zone);
        assertThat(trial.send("{'id':1,'t':'2025-01-01','e':'" + end + "'}")).startsWith("FULL");
        assertThat(trial.time()).isEqualTo(lastChange);
    }

    @Test
    void anInclusiveNumberMovesOnUnlessItIsTheLast() {
        Trial trial = Trial.numbered("rows: full, until: e, until_plus: 1");
        trial.send("{'id':1,'t':2020,'e':2020}");
        assertThat(trial.position().time()).isEqualTo(2021);
        assertThat(trial.send("{'id':1,'t':1,'e':" + Long.MAX_VALUE + "}")).isEqualTo("bad_time");
    }

    @Test
    void timeFormatsAreTriedInTheirOrder() {
        Trial trial = Trial.of("columns: {d: date}", "time_format: ['d/M/yyyy H:mm', d/M/yyyy, M/d/yyyy]");
        assertThat(trial.send("{'id':1,'t':'2/1/2025 9:30','d':'3/4/2020'}")).endsWith("{d='2020-04-03'}");
        assertThat(trial.time()).isEqualTo("2025-01-02T09:30:00Z");
        assertThat(trial.send("{'id':1,'t':'2025-01-01','d':'3/24/2020'}")).endsWith("{d='2020-03-24'}");
    }

    @Test
    void eachEventOfHubSpotsJournalStandsAlone() {
        Trial trial = new Trial("key: [objectId], inputs: [{topic: in, format: hubspot, object: contact}]");
        String events = Stream.of(
                        "'CREATE'",
                        "'UPDATE','propertyChanges':{'a':'1','b':'','c':'REDACTED'}",
                        "'MERGE'",
                        "'DELETE'",
                        "'RESTORE'",
                        "'GDPR_DELETE'")
                .map(action -> "{'objectTypeId':'0-1','objectId':7,'occurredAt':'2025-01-01T00:00:00.000Z','action':"
                        + action + "}")
                .collect(Collectors.joining(","));
        assertThat(trial.send("{'offset':'1','journalEvents':[" + events
                        + ",{'action':'ASSOCIATION_ADDED'},{'action':'DELETE','objectTypeId':'0-2'}]}"))
                .isEqualTo(
                        "PARTIAL ['7'] {}; PARTIAL ['7'] {a='1' b=CLEAR}; unsupported; DELETE ['7'] {}; RESTORE ['7'] {}; ERASE ['7'] {}; skipped; skipped");
        assertThat(trial.changes)
                .map(change -> change.position().place().element())
                .containsExactly(0, 1, 3, 4, 5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        rows: full, pivot: {name: f, value: v}   | is only for partial rows
        pivot: {name: f}                         | pivot.value: is required
        pivot: {name: f, value: v}, hmac_key: k, fields: {a: {from: v, apply: [hmac]}} | cannot be hashed as v
        until_plus: 1                            | needs until
        rows: full, until: e, until_plus: 1d     | expected a whole number
        fields: {a: {map: {x: null}}}            | needs a new value
        hmac_key: k, fields: {a: {apply: [sort, hmac]}} | sort cannot be combined
        """)
    void settingsThatCannotWorkAreFaults(String input, String fault) {
        assertThatThrownBy(() -> Trial.numbered(input)).hasMessageContaining(fault);
    }
}
