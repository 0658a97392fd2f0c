package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which key a Debezium event ends, where the row leaves a filter or the old row is not whole. */
class DebeziumRowsTest {
    private static final String SOURCE = "'source':{'connector':'postgresql','table':'a','ts_ms':1}";

    private final Trial tenants = new Trial("key: [tenant, id], inputs: [{topic: in, format: debezium}]");

    private static String update(String before, String after) {
        return "{'op':'u','before':%s,'after':%s,%s}".formatted(before, after, SOURCE);
    }

    private static String delete(String before) {
        return "{'op':'d','before':%s,'after':null,%s}".formatted(before, SOURCE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            land: FI                  | {'id':1,'land':'FI'}                           | FULL ['1'] {land='FI'}
            land: FI                  | {'id':1,'land':'SE'}                           | DELETE ['1'] {}
            after.land: FI            | {'id':1,'land':null}                           | DELETE ['1'] {}
            source: web               | {'id':1,'source':'shop'}                       | DELETE ['1'] {}
            land: FI, source.table: a | {'id':1,'land':'SE'}                           | DELETE ['1'] {}
            land: FI, source.table: b | {'id':1,'land':'SE'}                           | skipped
            land: FI, id: 2           | {'id':1,'land':'SE'}                           | skipped
            before.land: FI           | {'id':1,'land':'SE'}                           | skipped
            land: FI                  | {'land':'SE'}                                  | skipped
            land: FI                  | {'id':1,'land':'__debezium_unavailable_value'} | skipped
            """)
    void aRowThatFailsOnlyOnAColumnEndsItsKey(String filter, String row, String result) {
        Trial trial = new Trial("key: [id], inputs: [{topic: in, format: debezium, only_when: {" + filter + "}}]");

        assertThat(trial.send(update("null", row))).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            topic: in                | FULL ['1'] {land='SE'}; skipped
            topic: in, source: other | FULL ['1'] {land='SE'}; DELETE ['1'] {}
            topic: elsewhere         | DELETE ['1'] {}
            """)
    void anotherInputOfTheSourceMayAdmitTheRow(String other, String result) {
        Trial trial = new Trial("key: [id], inputs: [{" + other + ", format: debezium, only_when: {land: SE}},"
                + " {topic: in, format: debezium, only_when: {land: FI}}]");

        assertThat(trial.send(update("null", "{'id':1,'land':'SE'}"))).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':4,'tenant':0,'mail':null}
            {'id':4,'tenant':'','mail':'','paid':false,'sum':'AA==','tags':[],'at':'1970-01-01T00:00:00.000000Z'}
            {'id':4,'tenant':'00000000-0000-0000-0000-000000000000','visits':0}
            {'id':4,'tenant':null,'mail':null}
            """)
    void aDeleteWithAFillerInItsKeyIsRejected(String before) {
        assertThat(tenants.send("{'id':4}", delete(before))).isEqualTo("missing_key");
        assertThat(tenants.rejection().message()).contains("tenant", "REPLICA IDENTITY FULL");
    }

    @Test
    void aSchemasDefaultIsAFillerToo() {
        String wrapped = "{'schema':{'type':'struct','fields':[{'field':'before','type':'struct','fields':["
                + "{'field':'tenant','type':'int32','default':1},"
                + "{'field':'born','type':'int32','name':'io.debezium.time.Date','default':9}]}]},'payload':%s}";

        assertThat(tenants.send(wrapped.formatted(delete("{'id':4,'tenant':1,'born':9}"))))
                .isEqualTo("missing_key");
        assertThat(tenants.send(wrapped.formatted(delete("{'id':4,'tenant':1,'born':8}"))))
                .isEqualTo("DELETE ['1','4'] {}");
    }

    @Test
    void aRealZeroCounts() {
        String bare = delete("{'id':4,'tenant':0,'mail':null}");

        assertThat(tenants.send(delete("{'id':4,'tenant':0,'mail':'a@b'}"))).isEqualTo("DELETE ['0','4'] {}");
        assertThat(tenants.send(delete("{'id':4,'tenant':0}"))).isEqualTo("DELETE ['0','4'] {}");
        assertThat(tenants.send(bare.replace("postgresql", "mysql"))).isEqualTo("DELETE ['0','4'] {}");
        assertThat(new Trial("key: [tenant], inputs: [{topic: in, format: debezium}]")
                        .send(delete("{'tenant':0,'mail':null}")))
                .isEqualTo("DELETE ['0'] {}");
    }

    @Test
    void theKafkaKeyMayGiveWhatTheOldRowLacks() {
        assertThat(tenants.send("{'id':4,'tenant':7}", delete("{'id':4,'tenant':null,'mail':null}")))
                .isEqualTo("DELETE ['7','4'] {}");
    }

    @Test
    void aFillerInAnUpdatesOldRowIsNoChangeOfKey() {
        assertThat(tenants.send(update("{'id':4,'tenant':0,'mail':null}", "{'id':4,'tenant':7}")))
                .isEqualTo("FULL ['7','4'] {}");
    }
}
