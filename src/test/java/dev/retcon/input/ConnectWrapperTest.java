package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectWrapperTest {
    private static String wrapped(String schema, String value) {
        return "{'schema':{'type':'struct','fields':[{'field':'v'," + schema + "}]},'payload':{'id':1,'t':0,'v':"
                + value + "}}";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            org.apache.kafka.connect.data.Decimal   | 'BOI='                      | 12.5
            org.apache.kafka.connect.data.Decimal   | '/w=='                      | -0.01
            org.apache.kafka.connect.data.Decimal   | 12.5                        | 12.5
            org.apache.kafka.connect.data.Decimal   | null                        | CLEAR
            org.apache.kafka.connect.data.Decimal   | '?'                         | bad_value
            io.debezium.data.VariableScaleDecimal   | {'scale':3,'value':'BOI='}  | 1.25
            io.debezium.data.VariableScaleDecimal   | {'scale':-99999,'value':'AQ=='} | over_limit
            org.apache.kafka.connect.data.Date      | -1                          | '1969-12-31'
            io.debezium.time.Date                   | 2147483647                  | 2147483647
            org.apache.kafka.connect.data.Timestamp | 1500                        | '1970-01-01T00:00:01.500000Z'
            io.debezium.time.MicroTimestamp         | -1                          | '1969-12-31T23:59:59.999999Z'
            io.debezium.time.NanoTimestamp          | 1999                        | '1970-01-01T00:00:00.000001Z'
            io.debezium.time.ZonedTimestamp         | '2025-03-26T12:00:00+01:00' | '2025-03-26T11:00:00.000000Z'
            io.debezium.time.MicroTime              | 64822000000                 | '18:00:22.000000'
            io.debezium.data.Json                   | '[1.0,  2]'                 | '[1,2]'
            io.debezium.data.Json                   | 'no document'               | 'no document'
            io.debezium.data.Enum                   | 'red'                       | 'red'
            """)
    void logicalTypesAreDecodedAndDefaultsNeverApplied(String name, String sent, String result) {
        String schema = "'name':'" + name + "','default':7,'parameters':{'scale':'2'}";
        assertThat(Trial.of("", "").send(wrapped(schema, sent)))
                .isEqualTo(result.contains("_") ? result : "PARTIAL ['1'] {v=" + result + "}");
    }

    @Test
    void theSchemaReachesIntoArraysAndMapsAndMayChange() {
        Trial trial = Trial.of("", "");
        String date = "{'name':'io.debezium.time.Date'}";
        assertThat(trial.send(wrapped("'type':'array','items':" + date, "[0,null]")))
                .endsWith("{v=['1970-01-01',null]}");
        assertThat(trial.send(wrapped("'type':'map','values':" + date, "{'a':0}")))
                .endsWith("{v={a='1970-01-01'}}");
        assertThat(trial.send(wrapped("'type':'int32'", "0"))).endsWith("{v=0}");
    }

    @Test
    void aLogicalTypeGivesTheUnit() {
        Trial trial = new Trial("key: [id], columns: {v: timestamp}, inputs: [{topic: in, time: v}]");
        assertThat(trial.send(wrapped("'name':'io.debezium.time.NanoTimestamp'", "5007")))
                .endsWith("{v='1970-01-01T00:00:00.000005Z'}");
        assertThat(List.of(trial.position().time(), trial.position().nanos())).containsExactly(5L, 7L);
    }

    @Test
    void aPayloadMayBeNullOrAnArray() {
        Trial trial = Trial.of("", "tombstones: delete");
        assertThat(trial.send("k", "{'schema':null,'payload':null}")).isEqualTo("DELETE ['k'] {}");
        assertThat(trial.send("{'schema':null,'payload':[{'id':1,'t':0},3]}")).isEqualTo("PARTIAL ['1'] {}; malformed");
    }

    @Test
    void fieldsThatOnlyShareItsNamesAreKept() {
        assertThat(Trial.of("", "").send("{'id':1,'t':0,'schema':{},'payload':1}"))
                .endsWith("{payload=1 schema={}}");
    }
}
