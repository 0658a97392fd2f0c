package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DebeziumTest {
    private final Trial trial = table("");

    private static Trial table(String input) {
        return new Trial("key: [id], inputs: [{topic: in, format: debezium, " + input + "}]");
    }

    private static String event(String op, String before, String after, String source) {
        return "{'before':%s,'after':%s,'source':{'table':'a',%s},'op':'%s','ts_ms':1760000099000}"
                .formatted(before, after, source, op);
    }

    private static String update(String after) {
        return event("u", "null", after, "'ts_ms':1000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"r", "c", "u"})
    void afterIsAFullRowAtTheSourcesTime(String op) {
        assertThat(trial.send(event(op, "null", "{'id':1,'a':null,'b':2}", "'ts_ms':0")))
                .isEqualTo("FULL ['1'] {b=2}");
        assertThat(trial.time()).isEqualTo("1970-01-01T00:00:00Z");
        trial.send(event(op, "null", "{'id':1}", "'ts_ms':1,'ts_us':1500"));
        assertThat(trial.time()).isEqualTo("1970-01-01T00:00:00.001500Z");
        assertThat(trial.send(event(op, "null", "{'id':1}", "'lsn':1"))).isEqualTo("missing_time");
    }

    @Test
    void aDeleteTakesItsKeyFromBeforeOrElseFromKafka() {
        assertThat(trial.send(event("d", "{'id':1}", "null", "'ts_ms':1"))).isEqualTo("DELETE ['1'] {}");
        String bare = event("d", "null", "null", "'ts_ms':1");
        assertThat(trial.send("{'schema':{'type':'struct'},'payload':{'id':2}}", bare))
                .isEqualTo("DELETE ['2'] {}");
        assertThat(trial.send(bare)).isEqualTo("missing_key");
        assertThat(trial.send("{'id':2}", null)).isEqualTo("skipped");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'lsn':9                                  | 'lsn':10
            'file':'bin.000001','pos':900,'row':0    | 'file':'bin.000002','pos':4,'row':0
            'file':'bin.999999','pos':900,'row':0    | 'file':'bin.1000000','pos':4,'row':0
            'commit_lsn':'000e10','change_lsn':'2'   | 'commit_lsn':'001000','change_lsn':'1'
            """)
    void theLogPositionOrdersChangesOfOneTime(String earlier, String later) {
        trial.send(event("u", "null", "{'id':1}", "'ts_ms':1," + later));
        trial.send(event("u", "null", "{'id':1}", "'ts_ms':1," + earlier));
        assertThat(trial.position()).isLessThan(trial.changes.get(0).position());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'__debezium_unavailable_value'",
                "'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='",
                "['__debezium_unavailable_value']",
                "[95,95,100,101,98,101,122,105,117,109,95,117,110,97,118,97,105,108,97,98,108,101,95,118,97,108,117,101]",
                "{'__debezium_unavailable_value':'__debezium_unavailable_value'}",
                "'{\\'__debezium_unavailable_value\\':\\'__debezium_unavailable_value\\'}'"
            })
    void anUnavailableValueIsUnchanged(String marker) {
        assertThat(trial.send(update("{'id':1,'v':" + marker + "}"))).isEqualTo("FULL ['1'] {v=KEEP}");
        Trial typed = new Trial(
                "key: [id], columns: {w: long}, inputs: [{topic: in, format: debezium, fields: {w: after.v}}]");
        assertThat(typed.send(update("{'id':1,'v':" + marker + "}"))).isEqualTo("FULL ['1'] {w=KEEP}");
    }

    @Test
    void whatHoldsNoRowIsSkippedOrUnsupported() {
        assertThat(trial.send("[{'ts_ms':1},{'op':'m','message':{}},{'op':'t'},{'op':'u','after':'text'},{'id':1}]"))
                .isEqualTo("skipped; skipped; missing_time; unsupported; unsupported");
        assertThat(trial.rejection().message()).contains("flattened");
        assertThat(table("only_when: {source.table: b}").send(event("t", "null", "null", "'ts_ms':1")))
                .isEqualTo("skipped");
    }

    /** Captured from PostgreSQL 15. Each transaction wrote before its snapshot, and committed after it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        'lsn':3856,'sequence':'[null,\\'3856\\']'       | 'lsn':3560,'sequence':'[null,\\'3560\\']'
        'lsn':null,'sequence':'[\\'5056\\',\\'5056\\']' | 'lsn':4176,'sequence':'[\\'6168\\',\\'4176\\']'
        """)
    void aTransactionThatIsOpenAcrossASnapshotBeatsItsRow(String snapshot, String change) {
        trial.send(event("r", "null", "{'id':1,'v':'old'}", "'ts_ms':5000," + snapshot));
        trial.send(event("u", "null", "{'id':1,'v':'new'}", "'ts_ms':1000," + change));

        assertThat(trial.versions()).singleElement().satisfies(version -> assertThat(version.row())
                .hasToString("{\"v\":\"new\"}"));
    }

    @Test
    void theLogOutranksOnlyTheDatabasesOwnClockUnasked() {
        assertThat(trial.table.inputs().get(0).sequenceWins()).hasDays(1);
        assertThat(table("time: changed").table.rules().reaches()).isEmpty();
        assertThat(table("sequence_wins: none").table.rules().reaches()).isEmpty();
        assertThat(new Trial("key: id, time_type: number, inputs: {topic: in, format: debezium}")
                        .table
                        .rules()
                        .reaches())
                .isEmpty();
        assertThatThrownBy(() -> Trial.of("", "sequence_wins: 1h")).hasMessageContaining("needs sequence");
    }

    @Test
    void anUpdateOfTheKeyEndsTheOldOne() {
        assertThat(trial.send(event("u", "{'id':1}", "{'id':2}", "'ts_ms':1")))
                .isEqualTo("FULL ['2'] {}; DELETE ['1'] {}");
        assertThat(trial.send(event("u", "{'id':'2'}", "{'id':2}", "'ts_ms':1")))
                .isEqualTo("FULL ['2'] {}");
        assertThat(trial.send("{'id':9}", event("u", "{'id':null}", "{'id':2}", "'ts_ms':1")))
                .isEqualTo("FULL ['2'] {}");
        assertThat(table("only_when: {land: FI}").send(event("u", "{'id':1}", "{'id':2,'land':'SE'}", "'ts_ms':1")))
                .isEqualTo("DELETE ['2'] {}; DELETE ['1'] {}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        land: FI        | true
        after.land: FI  | true
        source.table: b | false
        id: 2           | false
        tenant: x       | false
        """)
    void onlyTheEnvelopeAndTheKeyCanSkipADelete(String condition, boolean deletes) {
        assertThat(table("only_when: {" + condition + "}")
                        .send("{'id':1,'tenant':'y'}", event("d", "{'id':1,'land':''}", "null", "'ts_ms':1")))
                .isEqualTo(deletes ? "DELETE ['1'] {}" : "skipped");
    }

    @Test
    void flattenedEventsFollowTheSameRules() {
        Trial flat = Trial.of(
                "",
                "rows: full, delete_when: {__deleted: true}, only_when: {land: FI, __table: a}, exclude: [__table, land]");

        assertThat(flat.send("{'id':1,'t':0,'land':'FI','__table':'a','v':'__debezium_unavailable_value'}"))
                .isEqualTo("FULL ['1'] {v=KEEP}");
        assertThat(flat.send("{'id':1,'t':0,'land':null,'__table':'a','__deleted':'true'}"))
                .isEqualTo("DELETE ['1'] {}");
        assertThat(flat.send("{'id':1,'t':0,'land':null,'__table':'b','__deleted':'true'}"))
                .isEqualTo("skipped");
    }

    @Test
    void aNumberInADateColumnCountsDaysUnlessAUnitIsSet() {
        String table = "key: [id], columns: {d: date}, inputs: [{topic: in, format: debezium, %s}]";

        assertThat(new Trial(table.formatted("")).send(update("{'id':1,'d':-1}")))
                .endsWith("{d='1969-12-31'}");
        assertThat(new Trial(table.formatted("time_unit: s")).send(update("{'id':1,'d':86400}")))
                .endsWith("{d='1970-01-02'}");
    }

    @Test
    void theEnvelopeReachesARowOnlyWhenAskedFor() {
        Trial asked = new Trial("key: [id], columns: {op: string, source: string, origin: string}, inputs: [{topic: in,"
                + " format: debezium, only_when: {source.table: a}, fields: {origin: source.table}}]");
        assertThat(asked.send(update("{'id':1,'source':null}"))).isEqualTo("FULL ['1'] {origin='a'}");
    }

    @Test
    void settingsReplaceTheFormatsDefaults() {
        Trial own = table("time: changed, delete_when: {gone: true}");
        assertThat(own.send(update("{'id':1,'changed':'2025-01-01','gone':true}")))
                .isEqualTo("DELETE ['1'] {}");
        assertThat(own.time()).isEqualTo("2025-01-01T00:00:00Z");
    }
}
