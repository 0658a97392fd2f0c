package dev.retcon.output;

import static dev.retcon.output.Tables.C1;
import static dev.retcon.output.Tables.json;
import static dev.retcon.output.Tables.row;
import static dev.retcon.output.Tables.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.report.Corrections;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;

/** Reads {@code schema: connect} with Kafka Connect's own converter. */
class ConnectTest {
    private static final String COLUMNS = "columns: {s: string, n: long, d: decimal, m: 'decimal(30,2)', b: boolean,"
            + " day: date, at: timestamp, j: json}";
    private static final String OUTPUTS = ", outputs: [{topic: h, rows: history, style: upsert, schema: connect},"
            + " {topic: l, rows: history, style: retract, schema: connect},"
            + " {topic: c, rows: current, style: retract, schema: connect},"
            + " {topic: plain, rows: history, style: upsert}]";
    private static final Row FULL = row(
            "at", "'2025-03-26T12:31:45.822001Z'",
            "b", "true",
            "d", "0.1000000000000000000000000001",
            "day", "'1969-12-31'",
            "j", "{'a':[1,null]}",
            "m", "1234567890123456789012345678.50",
            "n", "9007199254740993",
            "s", "'é\\n'");

    private final Tables out = new Tables();

    @Test
    void readsEveryTypeOfColumn() {
        Table table = table("key: [id], lineage: true, " + COLUMNS + OUTPUTS);
        out.writer(table)
                .apply(C1)
                .history(null, new Version(FULL, 1, null, true, new Origin("f", 0), null, null), Tables.CHANGE);

        Struct row = values("h").get(0);
        assertThat(row.getString("id")).isEqualTo("c1");
        assertThat(row.getString("s")).isEqualTo("é\n");
        assertThat(row.getInt64("n")).isEqualTo(9007199254740993L);
        assertThat(row.getString("d")).isEqualTo("0.1000000000000000000000000001");
        assertThat(row.get("m")).isEqualTo(new BigDecimal("1234567890123456789012345678.50"));
        assertThat(row.getBoolean("b")).isTrue();
        assertThat(((Date) row.get("day")).toInstant()).isEqualTo(Instant.parse("1969-12-31T00:00:00Z"));
        assertThat(row.getString("at")).isEqualTo("2025-03-26T12:31:45.822001Z");
        assertThat(row.getString("j")).isEqualTo("{\"a\":[1,null]}");
        assertThat(row.get("valid_to")).isNull();
        assertThat(row.getString("_loaded_at")).isEqualTo("1970-01-01T00:00:00.000000Z");
        assertThat(RowCodec.of(table, table.outputs().get(0))
                        .read(records("h").get(0).value())
                        .values())
                .isEqualTo(JsonObjects.members(records("plain").get(0).value()));
    }

    @Test
    void readsEveryTypeOfKey() {
        out.writer(table("key: [s, n, d, m, b, day, at], time_type: date, " + COLUMNS + OUTPUTS))
                .apply(new Key(json("['a',1,1.5,2.50,false,'1970-01-02','2025-03-26T12:31:45.822001Z']")))
                .history(null, new Version(Row.EMPTY, 2, null, true, null, null, null), Tables.CHANGE);

        Struct key = struct(records("h").get(0).key());
        assertThat(key.schema().fields())
                .noneMatch(field -> field.schema().isOptional())
                .map(key::get)
                .containsExactly(
                        "a",
                        1L,
                        "1.5",
                        new BigDecimal("2.50"),
                        false,
                        new Date(86_400_000),
                        "2025-03-26T12:31:45.822001Z",
                        new Date(2 * 86_400_000));
    }

    @Test
    void versionsAMicrosecondApartHaveTheirOwnKeysAndTombstones() {
        Corrections c1 = out.writer(table("key: [id], " + COLUMNS + OUTPUTS)).apply(C1);
        Version first = new Version(FULL, 1, 2L, false, null, null, null);
        c1.history(null, first, Tables.CHANGE);
        c1.history(null, new Version(Row.EMPTY, 2, null, true, null, null, null), Tables.CHANGE);
        c1.history(first, null, Tables.CHANGE);

        List<Struct> keys =
                records("h").stream().map(record -> struct(record.key())).toList();
        assertThat(keys.get(0)).isNotEqualTo(keys.get(1)).isEqualTo(keys.get(2));
        assertThat(convert(records("h").get(2).value())).isEqualTo(SchemaAndValue.NULL);
    }

    @Test
    void readsRowsThatLackTheirValues() {
        Corrections c1 = out.writer(table("key: [id], time_type: number, max_row_bytes: 2000, " + COLUMNS + OUTPUTS))
                .apply(C1);
        Row large = row("s", "'" + "x".repeat(3000) + "'");
        Version version = new Version(large, 1, null, true, null, null, null);
        c1.history(null, version, Tables.CHANGE);
        c1.current(null, large, Tables.CHANGE);
        c1.history(version, null, Tables.ERASE);
        c1.current(large, null, Tables.ERASE);
        c1.forgot(4, Tables.ERASE);

        for (String log : List.of("l", "c")) {
            List<Struct> values = values(log);
            assertThat(values).map(value -> value.get("_action")).containsExactly("INSERT", "DELETE", "ERASE");
            assertThat(values).map(value -> value.get("s")).containsOnlyNulls();
            assertThat(values.get(0).getBoolean("_too_large")).isTrue();
            assertThat(values.get(2).getInt64("valid_to")).isEqualTo(4);
            assertThat(struct(records(log).get(2).key()).get("id")).isEqualTo("c1");
        }
    }

    private List<OutputRecord> records(String topic) {
        return out.records.stream()
                .filter(record -> record.topic().equals(topic))
                .toList();
    }

    private List<Struct> values(String topic) {
        return records(topic).stream().map(record -> struct(record.value())).toList();
    }

    private static Struct struct(byte[] json) {
        Struct struct = (Struct) convert(json).value();
        struct.validate();
        return struct;
    }

    private static SchemaAndValue convert(byte[] json) {
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", true), false);
            return converter.toConnectData("topic", json);
        }
    }
}
