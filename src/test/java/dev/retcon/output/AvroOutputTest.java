package dev.retcon.output;

import static dev.retcon.output.Tables.C1;
import static dev.retcon.output.Tables.json;
import static dev.retcon.output.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.testkit.Avro;
import dev.retcon.testkit.MemoryRegistry;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads {@code schema: avro} with Avro's own library, and holds it against the JSON of the same rows. */
class AvroOutputTest {
    private static final String COLUMNS =
            "columns: {s: string, n: long, d: decimal, m: 'decimal(30,2)', b: boolean, day: date, at: timestamp, j: json";
    private static final Row FULL = row(
            "at", "'1969-03-26T12:31:45.822001Z'",
            "b", "true",
            "d", "0.1000000000000000000000000001",
            "day", "'1969-12-31'",
            "j", "{'a':[1,null]}",
            "m", "-1234567890123456789012345678.50",
            "n", "9007199254740993",
            "s", "'é\\n'");

    @AutoClose
    private final MemoryRegistry registry = new MemoryRegistry();

    private final Tables out = new Tables();

    @Test
    void valuesHaveRealLogicalTypes() {
        out.writer(table("key: id, lineage: true, " + COLUMNS + "}"))
                .apply(C1)
                .history(null, new Version(FULL, 1, null, true, new Origin("f", 2), null, null), Tables.CHANGE);
        GenericRecord row = decode(on("avro.history.upsert").get(0).value());
        assertThat(List.of("id", "s", "n", "d", "b", "day", "at", "j", "valid_from", "valid_to", "_loaded_at"))
                .map(name -> String.valueOf(row.get(name)))
                .containsExactly(
                        "c1",
                        "é\n",
                        "9007199254740993",
                        "0.1000000000000000000000000001",
                        "true",
                        "-1",
                        "-24233294177999",
                        "{\"a\":[1,null]}",
                        "1",
                        "null",
                        "2000");
        assertThat(new BigInteger(((ByteBuffer) row.get("m")).array())).hasToString("-123456789012345678901234567850");
        assertThat(List.of("m", "day", "at"))
                .map(name -> row.getSchema()
                        .getField(name)
                        .schema()
                        .getTypes()
                        .get(1)
                        .getLogicalType()
                        .getName())
                .containsExactly("decimal", "date", "timestamp-micros");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        ['c1'] | key: id, lineage: true, open_end: 9999-12-31
        ['c1'] | key: id, time_type: number, names: {valid_to: null, is_current: null, valid_from: START}
        ['a\\\\',1,1.5,2.50,false,'1970-01-02','2025-03-26T12:31:45.822001Z'] | key: [s, n, d, m, b, day, at], time_type: date
        """)
    void everyRecordReadsBackAsItsJsonAndGoesToTheSamePartition(String key, String settings) {
        Table table = table(settings + ", max_row_bytes: 2000, " + COLUMNS + "}");
        Corrections corrections = out.writer(table).apply(new Key(json(key)));
        Row large = row("j", "'" + "x".repeat(3000) + "'");
        Version open = new Version(FULL, 1, null, true, new Origin("f", 2), null, null);
        Version closed = new Version(FULL, 1, 3L, false, null, null, null);
        corrections.history(null, open, Tables.CHANGE);
        corrections.history(open, closed, Tables.CHANGE);
        corrections.history(null, new Version(large, 3, null, true, null, null, null), Tables.CHANGE);
        corrections.history(closed, null, Tables.CHANGE);
        corrections.current(null, FULL, Tables.CHANGE);
        corrections.current(FULL, large, Tables.CHANGE);
        corrections.current(large, null, Tables.CHANGE);
        corrections.forgot(4, Tables.ERASE);

        for (Output output : table.outputs().subList(0, 4)) {
            RowCodec codec = RowCodec.of(table, output);
            List<OutputRecord> plain = on(output.topic().replace("avro", "none"));
            assertThat(on(output.topic())).isNotEmpty().zipSatisfy(plain, (avro, json) -> {
                assertThat(avro.entity()).isEqualTo(json.entity());
                assertSame(codec, avro.key(), json.key(), output.topic() + "-key");
                assertSame(codec, avro.value(), json.value(), output.topic() + "-value");
            });
        }
    }

    @Test
    void anErasingDeleteHoldsNoValues() {
        out.writer(table("key: id, " + COLUMNS + "}"))
                .apply(C1)
                .history(new Version(FULL, 1, null, true, null, null, null), null, Tables.ERASE);
        GenericRecord delete = decode(on("avro.history.retract").get(0).value());
        assertThat(delete.get("_action")).hasToString("DELETE");
        assertThat(delete.get("valid_from")).isEqualTo(1L);
        assertThat(List.of("s", "n", "j")).map(delete::get).containsOnlyNulls();
    }

    @Test
    void aNewColumnKeepsTheKeysAndIsCompatibleBothWays() {
        for (String more : List.of("}", ", tier: string}")) {
            out.writer(table("key: id, " + COLUMNS + more)).apply(C1).current(null, FULL, Tables.CHANGE);
        }
        List<OutputRecord> records = on("avro.current.upsert");
        assertThat(records.get(0).key()).isEqualTo(records.get(1).key());
        Schema old = decode(records.get(0).value()).getSchema();
        Schema now = decode(records.get(1).value()).getSchema();
        assertThat(now.getField("tier")).isNotNull();
        assertThat(SchemaCompatibility.checkReaderWriterCompatibility(now, old)
                        .getResult()
                        .getIncompatibilities())
                .isEmpty();
        assertThat(SchemaCompatibility.checkReaderWriterCompatibility(old, now)
                        .getResult()
                        .getIncompatibilities())
                .isEmpty();
    }

    @Test
    void aSchemaIsRegisteredOnlyOnceARowIsSentAndALogTakesAnUpsertsRow() {
        Table table = table("key: id, " + COLUMNS + "}");
        RowCodec upsert = RowCodec.of(table, table.outputs().get(2));
        byte[] row = upsert.row(C1, FULL, null).bytes();
        assertThat(upsert.read(upsert.key(C1, null))).hasToString(json("{'id':'c1'}"));
        assertThat(registry.ids("avro.current.upsert-key")).isEmpty();
        assertThat(registry.ids("avro.current.upsert-value")).isEmpty();

        RowCodec log = RowCodec.of(table, table.outputs().get(3));
        for (byte[] given : List.of(row, upsert.sendable(row))) {
            assertThat(log.read(log.sendable(log.logged(given, Action.INSERT, false, 1)))
                            .withoutLog())
                    .isEqualTo(upsert.read(row));
        }
    }

    @Test
    void otherBytesAreNoRowButASchemaThatIsNotTheTablesIsRefused() {
        Table table = table("key: id, columns: {s: string}");
        RowCodec codec = RowCodec.of(table, table.outputs().get(0));
        Schema other = Avro.schema("{'type':'record','name':'Other','fields':[{'name':'id','type':'string'}]}");
        byte[] key = codec.key(C1, 1L);
        assertThat(List.of(Arrays.copyOf(key, key.length - 1), codec.entity(C1)))
                .map(codec::read)
                .containsOnlyNulls();
        for (int id : List.of(registry.add("other", other.toString()), 99)) {
            assertThatThrownBy(() -> codec.read(Avro.framed(id, other, "{'id':'c1'}")))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContainingAll("avro.history.upsert", "schema id " + id, "schema_registry");
        }
    }

    @Test
    void whatAvroCannotHoldIsAFaultOfTheJobFile() {
        assertThatThrownBy(() -> table("key: id")).hasMessageContaining("avro needs the table's columns");
        assertThatThrownBy(() -> table("key: id, columns: {First Name: string}"))
                .hasMessageContaining("no name such as \"First Name\"");
        assertThatThrownBy(() -> Tables.table("key: id, columns: {s: string}, outputs: {rows: current, schema: avro}"))
                .hasMessageContaining("needs the job's schema_registry");
    }

    private void assertSame(RowCodec codec, byte[] avro, byte[] json, String subject) {
        if (json == null) {
            assertThat(avro).isNull();
            return;
        }
        assertThat(registry.ids(subject)).containsExactly(Avro.idOf(avro));
        GenericRecord record = decode(avro);
        assertThat(Avro.framed(Avro.idOf(avro), Avro.bytes(record.getSchema(), record)))
                .isEqualTo(avro);
        List<Cells> both = List.of(codec.read(avro), new Cells(JsonObjects.members(json)));
        both.forEach(cells -> cells.values().keySet().removeAll(List.of(OwnColumn.REVISION, OwnColumn.RECORDED_AT)));
        assertThat(both.get(0)).hasToString(both.get(1).toString());
    }

    private GenericRecord decode(byte[] framed) {
        Schema schema = Avro.schema(registry.schema(Avro.idOf(framed)));
        return Avro.read(framed, schema);
    }

    private List<OutputRecord> on(String topic) {
        return out.records.stream()
                .filter(record -> record.topic().equals(topic))
                .toList();
    }

    /** With each kind of output in Avro, and then in JSON. */
    private Table table(String settings) {
        StringBuilder outputs = new StringBuilder();
        for (String schema : List.of("avro", "none")) {
            for (String kind : List.of("history.upsert", "history.retract", "current.upsert", "current.retract")) {
                outputs.append("{topic: %s.%s, schema: %1$s, rows: %s},"
                        .formatted(schema, kind, kind.replace(".", ", style: ")));
            }
        }
        String job =
                "{name: j, schema_registry: {url: '%s'}, tables: {1st-table: {inputs: {topic: in, time: ts, nulls: clear}, outputs: [%s], %s}}}";
        return JobFile.parse(job.formatted(registry.url(), outputs, settings), Path.of(""), Map.of())
                .tables()
                .get(0);
    }
}
