package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.Input;
import dev.retcon.testkit.Avro;
import dev.retcon.testkit.MemoryRegistry;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a registry says of a schema beside its text, and JSON Schema. */
class RegisteredSchemasTest {
    private static final String RECORD = quoted("""
        {'type':'record','name':'R','fields':[
          {'name':'id','type':'int'},{'name':'t','type':'int'},{'name':'v','type':%s}]}""");

    /** In Avro, the id 1, the time 1, and then the number 1 or an enum's second symbol. */
    private static final byte[] ONES = {2, 2, 2};

    @AutoClose
    private final MemoryRegistry registry = new MemoryRegistry();

    private final Trial trial = new Trial(
            "schema_registry: {url: '" + registry.url() + "'},",
            "key: id, time_type: number, inputs: {topic: in, time: t, nulls: clear}");

    @Test
    void referencesGoByNameAndStayInTheirContext() {
        String tier = quoted("{'type':'enum','name':'Tier','symbols':['A','%s']}");
        registry.add("tier", tier.formatted("DEFAULT_CONTEXT"));
        registry.add(":.eu:tier", tier.formatted("FIRST"));
        registry.add(":.eu:tier", tier.formatted("SECOND"));
        List<Object> references = List.of(
                Map.of("name", "Tier", "subject", "tier", "version", 1),
                Map.of("name", "Tier", "subject", ":.eu:tier", "version", 2));
        int id = registry.add(
                ":.eu:in-value",
                Map.of(
                        "subject",
                        ":.eu:in-value",
                        "schema",
                        RECORD.formatted(quoted("'Tier'")),
                        "references",
                        references));

        assertThat(send(id, ONES)).isEqualTo("PARTIAL ['1'] {v='FIRST'}");
        assertThat(registry.requests().get(0)).isEqualTo("/schemas/ids/" + id + "?subject=in-value");
    }

    @ParameterizedTest
    @CsvSource({
        "domainRules, ENCRYPT, false, unsupported",
        "encodingRules, ENCRYPT_PAYLOAD, false, unsupported",
        "domainRules, ENCRYPT, true, PARTIAL",
        "domainRules, CEL, false, PARTIAL"
    })
    void ciphertextIsNeverTakenForAValue(String list, String type, boolean disabled, String result) {
        Map<String, Object> rules = Map.of(list, List.of(Map.of("type", type, "disabled", disabled)));
        int id = registry.add("s", Map.of("schema", RECORD.formatted(quoted("'int'")), "ruleSet", rules));
        assertThat(send(id, ONES)).startsWith(result);
        assertThat(trial.rejections).allMatch(rejection -> rejection.message().contains("ENCRYPT"));
    }

    @Test
    void connectsLogicalTypesAreDecodedUnderJsonSchema() {
        String schema = quoted("""
            {'type':'object','title':'shop.Value','properties':{
              'plain':{'type':'string','connect.type':'bytes'},
              'price':{'connect.index':1,'oneOf':[{'type':'null'},%1$s]},
              'list':{'type':'array','items':%1$s},
              'map':{'type':'object','connect.type':'map','additionalProperties':%1$s},
              'in':{'oneOf':[{'type':'object','properties':{'day':{'type':'integer','title':'io.debezium.time.Date'}}},
                {'type':'null'}]}}}""".formatted("""
            {'type':'string','title':'org.apache.kafka.connect.data.Decimal','connect.type':'bytes',
              'connect.parameters':{'scale':'2'}}"""));
        int id = registry.add("s", Map.of("schema", schema, "schemaType", "JSON"));
        String row = "{'id':1,'t':1,'plain':'BNI=','price':'%s','list':['BNI='],'map':{'a':'BNI='},'in':{'day':1}}";

        assertThat(send(id, Trial.json(row.formatted("BNI="))))
                .isEqualTo("PARTIAL ['1'] {in={day='1970-01-02'} list=[12.34] map={a=12.34} plain='BNI=' price=12.34}");
        byte[] bad = Trial.json(row.formatted("?"));
        assertThat(send(id, bad)).isEqualTo("bad_value");
        assertThat(trial.rejection().value()).isEqualTo(Avro.framed(id, bad));
    }

    @Test
    void aDefaultInAJsonSchemaShowsAFillerInADeletesKey() {
        String schema =
                quoted("{'properties':{'before':{'oneOf':[{'type':'null'},{'properties':{'tenant':{'default':7}}}]}}}");
        int id = registry.add("s", Map.of("schema", schema, "schemaType", "JSON"));
        Trial shop = new Trial(
                "schema_registry: {url: '" + registry.url() + "'},",
                "key: [tenant, id], inputs: {topic: in, format: debezium}");
        String delete =
                "{'op':'d','before':{'id':1,'tenant':%d,'v':null},'source':{'connector':'postgresql','ts_ms':1}}";
        assertThat(shop.send(null, Avro.framed(id, Trial.json(delete.formatted(8))), Map.of()))
                .startsWith("DELETE");
        shop.send(null, Avro.framed(id, Trial.json(delete.formatted(7))), Map.of());
        assertThat(shop.rejection().message()).contains("REPLICA IDENTITY FULL");
    }

    @Test
    void aRejectionKeepsTheHeadersThatFitItsBytes() {
        int id = registry.add("s", Map.of("schema", "{}", "schemaType", "JSON"));
        Map<String, byte[]> headers = Map.of("__value_schema_id", Avro.framed(id, new byte[0]), "trace", ONES);
        trial.send(null, Trial.json("{'t':1}"), headers);
        assertThat(trial.rejection().headers()).isEqualTo(headers);
        trial.send(null, Trial.json("[{'t':1}]"), headers);
        assertThat(trial.rejection().headers()).containsOnlyKeys("trace");
    }

    @Test
    void largeHeadersAreNotRepeatedForEachOfManyBadElements() {
        trial.send(null, Trial.json("[" + "1,".repeat(200) + "1]"), Map.of("large", new byte[100_000]));
        assertThat(trial.rejections)
                .hasSizeBetween(2, 15)
                .allMatch(rejection -> rejection.headers().containsKey("large"));
    }

    @Test
    void aPlainInputMustSayWhatAvrosNullsMean() {
        String job = "schema_registry: {url: '" + registry.url() + "'},";
        String table = "key: id, inputs: [{topic: a, time: t, rows: partial}, {topic: b, time: t%s}]";
        assertThatThrownBy(() -> new Trial(job, table.formatted("")))
                .hasMessageContainingAll("has a fault", "needs rows or nulls", "nulls: ignore");
        assertThat(Stream.of(", nulls: clear", ", nulls: ignore", ", rows: full"))
                .map(said -> new Trial(job, table.formatted(said))
                        .table
                        .inputs()
                        .get(1)
                        .nulls())
                .containsExactly(Input.Nulls.CLEAR, Input.Nulls.IGNORE, Input.Nulls.CLEAR);
    }

    private String send(int id, byte[] payload) {
        return trial.send(null, Avro.framed(id, payload), Map.of());
    }

    private static String quoted(String text) {
        return text.replace('\'', '"');
    }
}
