package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.engine.model.Refusal;
import dev.retcon.testkit.Avro;
import dev.retcon.testkit.MemoryRegistry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records that Avro's own library wrote. */
class AvroTest {
    private static final String PLAIN = "key: id, time_type: number, inputs: {topic: in, time: t, nulls: clear}";

    @AutoClose
    private final MemoryRegistry registry = new MemoryRegistry();

    private final Trial trial = trial(PLAIN);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        'string'                                                | 'Zoë \\n\\\\'       | 'Zoë \\n\\\\'
        ['null','long']                                         | {'long':-9007199254740993} | -9007199254740993
        ['null','long']                                         | null                | CLEAR
        'boolean'                                               | true                | true
        'float'                                                 | 0.1                 | 0.1
        'double'                                                | 1e21                | 1000000000000000000000
        'double'                                                | 'NaN'               | 'NaN'
        'bytes'                                                 | '\\u0000\\u00ff'    | 'AP8='
        {'type':'enum','name':'E','symbols':['A','B']}          | 'B'                 | 'B'
        {'type':'map','values':'int'}                           | {'b':1,'a':2}       | {a=2 b=1}
        {'type':'array','items':{'type':'int','logicalType':'date'}} | [1,-1]         | ['1970-01-02','1969-12-31']
        {'type':'bytes','logicalType':'decimal','precision':9,'scale':2} | '\\u00fb\\u001e' | -12.5
        {'type':'fixed','name':'F','size':1,'logicalType':'decimal','precision':2} | '\\u0007' | 7
        {'type':'bytes','logicalType':'big-decimal'}            | '\\u0002\\u007d\\u0002' | 12.5
        {'type':'fixed','name':'F','size':16,'logicalType':'uuid'} | '0000000000000001' | '30303030-3030-3030-3030-303030303031'
        {'type':'long','logicalType':'timestamp-micros'}        | 1                   | '1970-01-01T00:00:00.000001Z'
        {'type':'long','logicalType':'local-timestamp-millis'}  | 1                   | '1970-01-01T00:00:00.001000Z'
        {'type':'int','logicalType':'time-millis'}              | 1500                | '00:00:01.500000'
        {'type':'long','logicalType':'unheard-of'}              | 5                   | 5
        """)
    void eachTypeHasOneValue(String type, String value, String expected) {
        assertThat(send(withField(type), "{'id':1,'t':1,'v':" + value + "}"))
                .isEqualTo("PARTIAL ['1'] {v=" + expected + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        io.debezium.time.Date           | int    | 20000
        io.debezium.time.MicroTimestamp | long   | 1742992305822001
        io.debezium.time.NanoTimestamp  | long   | 1742992305822001999
        io.debezium.time.MicroTime      | long   | -90000000001
        io.debezium.time.ZonedTimestamp | string | '2025-03-26T12:00:00+02:00'
        io.debezium.data.Json           | string | '[1.0, 2]'
        io.debezium.data.Json           | string | '__debezium_unavailable_value'
        """)
    void debeziumsTypesAreAsInConnectsWrapper(String name, String type, String value) {
        String row = "{'id':1,'t':1,'v':" + value + "}";
        String wrapped = trial.send(
                "{'schema':{'type':'struct','fields':[{'field':'v','name':'" + name + "'}]},'payload':" + row + "}");
        assertThat(send(withField("{'type':'" + type + "','connect.name':'" + name + "'}"), row))
                .startsWith("PARTIAL")
                .doesNotContain("v=" + value)
                .isEqualTo(wrapped);
    }

    @Test
    void versionsAndJsonMixAndEachSchemaIsFetchedOnce() {
        Schema first = withField("'int'");
        Schema second = withField("'string'");
        byte[] one = Avro.framed(registry.add("s", first.toString()), first, "{'id':1,'t':1,'v':1}");
        byte[] two = Avro.framed(registry.add("s", second.toString()), second, "{'id':1,'t':1,'v':'a'}");
        for (int round = 0; round < 2; round++) {
            assertThat(send(one)).endsWith("{v=1}");
            assertThat(trial.send("{'id':1,'t':1,'v':true}")).endsWith("{v=true}");
            assertThat(send(two)).endsWith("{v='a'}");
        }
        assertThat(registry.logins()).hasSize(2);
        int jsonSchema = registry.add("j", Map.of("schema", "{}", "schemaType", "JSON"));
        assertThat(send(Avro.framed(jsonSchema, Trial.json("{'id':1,'t':1,'v':2}"))))
                .endsWith("{v=2}");
    }

    @Test
    void aSchemaMayReferToOthers() {
        String leaf = "{'type':'enum','name':'a.Tier','symbols':['GOLD']}";
        String middle = "{'type':'record','name':'a.Plan','fields':[{'name':'tier','type':%s}]}";
        registry.add("the tier", leaf.replace('\'', '"'));
        Map<String, Object> tier = Map.of("name", "a.Tier", "subject", "the tier", "version", 1);
        registry.add(
                "plan", Map.of("schema", middle.formatted("'a.Tier'").replace('\'', '"'), "references", List.of(tier)));
        String top = fields("{'name':'v','type':'a.Plan'}").replace('\'', '"');
        Map<String, Object> plan = Map.of("name", "a.Plan", "subject", "plan", "version", 1);
        int id = registry.add("top", Map.of("schema", top, "references", List.of(plan, tier)));
        Schema whole = withField(middle.formatted(leaf));
        String row = "{'id':1,'t':1,'v':{'tier':'GOLD'}}";
        assertThat(send(Avro.framed(id, whole, row))).endsWith("{v={tier='GOLD'}}");

        assertThat(send(Avro.framed(registry.add("bare", top), whole, row))).isEqualTo("unsupported");
        assertThat(trial.rejection().message()).contains("a.Plan");
    }

    @Test
    void keysAreReadTooAndAHeaderNamesTheSchemaInPlaceOfAPrefix() {
        Trial deletes = trial("key: id, inputs: {topic: in, time: $timestamp, tombstones: delete, rows: full}");
        Schema key = Avro.schema("{'type':'record','name':'K','fields':[{'name':'id','type':'long'}]}");
        int keyId = registry.add("k", key.toString());
        assertThat(deletes.send(Avro.framed(keyId, key, "{'id':7}"), null, Map.of()))
                .isEqualTo("DELETE ['7'] {}");
        assertThat(deletes.send(new byte[] {16}, null, Map.of("__key_schema_id", guid(keyId))))
                .isEqualTo("DELETE ['8'] {}");
        byte[] text = Avro.framed(registry.add("k", "\"string\""), Avro.schema("'string'"), "'c1'");
        assertThat(deletes.send(text, null, Map.of())).isEqualTo("DELETE ['c1'] {}");

        // These bytes also start as a prefix does.
        Schema schema = withField("'string'");
        byte[] bare = Avro.bytes(schema, Avro.datum(schema, "{'id':0,'t':0,'v':'abc'}"));
        int id = registry.add("v", schema.toString());
        assertThat(trial.send(null, bare, Map.of("__value_schema_id", guid(id))))
                .isEqualTo("PARTIAL ['0'] {v='abc'}");
        assertThat(trial.send(null, bare, Map.of("__value_schema_id", guid(99))))
                .isEqualTo("malformed");
    }

    @Test
    void salesforcesBitmapsCountTheSchemasFields() {
        String names = "{'type':'array','items':'string'}";
        Schema schema = Avro.schema("""
            {'type':'record','name':'AccountChangeEvent','fields':[
              {'name':'ChangeEventHeader','type':{'type':'record','name':'Header','fields':[
                {'name':'entityName','type':'string'}, {'name':'recordIds','type':%1$s},
                {'name':'changeType','type':{'type':'enum','name':'Type','symbols':['CREATE','UPDATE']}},
                {'name':'commitTimestamp','type':'long'},
                {'name':'nulledFields','type':%1$s}, {'name':'changedFields','type':%1$s}]}},
              {'name':'Site','type':['null','string']},
              {'name':'BillingAddress','type':['null',{'type':'record','name':'Address','fields':[
                {'name':'Street','type':['null','string']}, {'name':'City','type':['null','string']}]}]},
              {'name':'Fax','type':['null','string']},
              {'name':'Phone','type':['null','string']}]}""".formatted(names));
        String event = """
            {'ChangeEventHeader':{'entityName':'Account','recordIds':['a'],'changeType':'UPDATE',
              'commitTimestamp':1696444513000,'nulledFields':['0x08','2-0x02'],'changedFields':['%s','2-0x02']},
             'Site':{'string':'HQ'},'BillingAddress':null,'Fax':null,'Phone':null}""";
        int id = registry.add("s", schema.toString());
        Trial accounts = trial("key: Id, inputs: {topic: in, format: salesforce, object: Account}");
        assertThat(accounts.send(null, Avro.framed(id, schema, event.formatted("0x0A")), Map.of()))
                .isEqualTo("PARTIAL ['a'] {BillingCity=CLEAR Fax=CLEAR Site='HQ'}");
        assertThat(accounts.send(null, Avro.framed(id, schema, event.formatted("0x20")), Map.of()))
                .isEqualTo("unsupported");
    }

    @Test
    void whatCannotBeReadIsRejectedWithItsCause() {
        byte[] protobuf = Avro.framed(registry.add("p", Map.of("schema", "", "schemaType", "PROTOBUF")), new byte[1]);
        assertThat(send(protobuf)).isEqualTo("unsupported");
        assertThat(trial.rejection().message()).contains("Protobuf");
        assertThat(trial.rejection().value()).isEqualTo(protobuf);
        assertThat(send(Avro.framed(99, new byte[1]))).isEqualTo("malformed");
        assertThat(trial.rejection().message()).contains("no schema with the id 99");

        Trial without = Trial.numbered("");
        assertThat(without.send(null, protobuf, Map.of())).isEqualTo("malformed");
        assertThat(without.rejection().message()).contains("set schema_registry");
    }

    @Test
    void aRegistryThatFailsCostsNoRecord() {
        Schema schema = withField("'int'");
        byte[] record = Avro.framed(registry.add("s", schema.toString()), schema, "{'id':1,'t':1,'v':1}");
        for (int status : List.of(401, 403, 404, 302)) {
            registry.failWith(status);
            assertThatThrownBy(() -> send(record)).isInstanceOf(Refusal.class).hasMessageContaining("HTTP " + status);
        }
        registry.failWith(0);
        assertThat(send(record)).startsWith("PARTIAL");
        assertThat(trial.rejections).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        'string'                        | feffffff0f         | malformed
        'string'                        | 02ff               | malformed
        'bytes'                         | 01                 | malformed
        'int'                           | 0000               | malformed
        'int'                           | 8080808020         | malformed
        'boolean'                       | 02                 | malformed
        ['null','int']                  | 04                 | malformed
        {'type':'array','items':'null'} | feffffffffffff7f00 | over_limit
        {'type':'array','items':'null'} | 8080800400         | over_limit
        {'type':'map','values':'null'}  | 040261026100       | malformed
        {'type':'record','name':'Self','fields':[{'name':'again','type':'Self'}]} | | over_limit
        """)
    void aClaimIsCheckedBeforeItIsBelieved(String type, String hex, String reason) {
        int id = registry.add("s", withField(type).toString());
        assertThat(send(Avro.framed(id, HexFormat.of().parseHex("0202" + (hex == null ? "" : hex)))))
                .isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({"local-timestamp-micros, 1969-12-31T23", "timestamp-micros, 1970-01-01T00"})
    void onlyALocalTimestampIsInTheInputsZone(String type, String hour) {
        Trial paris = trial("key: id, inputs: {topic: in, time: t, time_unit: s, rows: full, time_zone: Europe/Paris}");
        Schema schema = withField("{'type':'long','logicalType':'" + type + "'}");
        byte[] record = Avro.framed(registry.add("s", schema.toString()), schema, "{'id':1,'t':1,'v':0}");

        assertThat(paris.send(null, record, Map.of())).endsWith("{v='" + hour + ":00:00.000000Z'}");
    }

    @Test
    void aFieldsDefaultInADeletedKeyIsAFiller() {
        Trial tenants = trial("key: [tenant, id], inputs: {topic: in, format: debezium}");
        Schema schema = Avro.schema("""
            {'type':'record','name':'E','fields':[{'name':'op','type':'string'},
              {'name':'source','type':{'type':'map','values':'long'}},
              {'name':'before','type':{'type':'record','name':'V','fields':[{'name':'id','type':'int'},
                {'name':'tenant','type':'int','default':1},{'name':'plan','type':'string','default':'free'}]}}]}""");
        int id = registry.add("s", schema.toString());
        String delete = "{'op':'d','source':{'ts_ms':1,'lsn':1},'before':{'id':4,'tenant':1,'plan':'%s'}}";

        assertThat(tenants.send(null, Avro.framed(id, schema, delete.formatted("free")), Map.of()))
                .isEqualTo("missing_key");
        assertThat(tenants.send(null, Avro.framed(id, schema, delete.formatted("pro")), Map.of()))
                .startsWith("DELETE");
    }

    @Test
    void noDamageThrows() {
        Schema schema = withField("""
            {'type':'array','items':{'type':'map','values':['null','string','double',
              {'type':'bytes','logicalType':'decimal','precision':9,'scale':2},
              {'type':'long','logicalType':'time-micros'},{'type':'int','logicalType':'date'}]}}""");
        String row = "{'id':1,'t':1,'v':[{'a':{'string':'é'},'b':{'double':1.5}},{'c':{'bytes':'a'},'d':{'long':4}}]}";
        byte[] whole = Avro.framed(registry.add("s", schema.toString()), schema, row);
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            byte[] damaged = Arrays.copyOf(whole, i % 4 == 0 ? 6 + random.nextInt(whole.length) : whole.length);
            damaged[5 + random.nextInt(damaged.length - 5)] = (byte) random.nextInt();
            assertThat(send(damaged)).isNotEmpty().doesNotContain("; ");
        }
        assertThat(trial.changes).isNotEmpty();
        assertThat(trial.rejections).isNotEmpty();
    }

    private Trial trial(String table) {
        return new Trial("schema_registry: {url: '" + registry.url() + "'},", table);
    }

    private String send(Schema schema, String json) {
        return send(Avro.framed(registry.add("s", schema.toString()), schema, json));
    }

    private String send(byte[] value) {
        return trial.send(null, value, Map.of());
    }

    private static byte[] guid(int id) {
        UUID guid = MemoryRegistry.guidOf(id);
        return ByteBuffer.allocate(17)
                .put((byte) 1)
                .putLong(guid.getMostSignificantBits())
                .putLong(guid.getLeastSignificantBits())
                .array();
    }

    private static Schema withField(String type) {
        return Avro.schema(fields("{'name':'v','type':" + type + "}"));
    }

    private static String fields(String more) {
        return "{'type':'record','name':'R','fields':[{'name':'id','type':'int'},{'name':'t','type':'long'}," + more
                + "]}";
    }
}
