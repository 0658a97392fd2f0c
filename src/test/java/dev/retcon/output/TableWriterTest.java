package dev.retcon.output;

import static dev.retcon.output.Tables.C1;
import static dev.retcon.output.Tables.row;
import static dev.retcon.output.Tables.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.report.Corrections;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TableWriterTest {
    private static final String BRIEF = "key: [id], time_type: number, names: {is_current: null, version_id: null}";
    private static final String CURRENT_LOG = ", outputs: [{topic: log, rows: current, style: retract}]";
    private static final Row SMALL = row("a", "1");
    private static final Row LARGE = row("a", "'" + "x".repeat(2000) + "'");
    private static final Row OTHER_LARGE = row("a", "'" + "y".repeat(2000) + "'");

    private final Tables out = new Tables();

    @Test
    void writesANewVersionToTheDefaultOutputs() {
        Row row = new Row(new String[] {"address", "email"}, new Value[] {
            row("city", "'Oslo'", "zip", "150"), row("e", "'a@example.com'").value(0)
        });
        Corrections c1 = writer("key: [id]");
        c1.history(null, new Version(row, 1_742_992_305_822_000L, null, true, null, null, null), Tables.CHANGE);
        c1.current(null, row, Tables.CHANGE);

        String values = "{'id':'c1','address':{'city':'Oslo','zip':150},'email':'a@example.com'";
        String history = values + ",'valid_from':'2025-03-26T12:31:45.822000Z','valid_to':null,'is_current':true,"
                + "'version_id':'6c4f14145318d38eb025b9f9ac0f1564'";
        assertThat(out.on("history"))
                .containsExactly("{'id':'c1','valid_from':'2025-03-26T12:31:45.822000Z'} " + history + "}");
        assertThat(out.on("changes"))
                .containsExactly("{'id':'c1'} " + history + ",'_action':'INSERT','_is_update':false}");
        assertThat(out.on("current")).containsExactly("{'id':'c1'} " + values + "}");
        assertThat(out.records).allMatch(record -> new String(record.entity(), UTF_8).equals("{\"id\":\"c1\"}"));
    }

    @Test
    void followsDeclaredColumnsNamesOpenEndAndLineage() {
        out.writer(table("key: [k, n], columns: {z: string, n: long, a: long}, time_type: date, lineage: true,"
                        + " open_end: 9999-12-31, names: {valid_from: START, is_current: null}"))
                .apply(new Key("[\"a,\\\"é\",7]"))
                .history(null, new Version(SMALL, 1, null, true, new Origin("f.csv", 1500), null, null), Tables.CHANGE);

        assertThat(out.on("history"))
                .containsExactly("{'k':'a,\\'é','n':7,'START':'1970-01-02'} {'k':'a,\\'é','n':7,'z':null,'a':1,"
                        + "'START':'1970-01-02','valid_to':'9999-12-31',"
                        + "'version_id':'efd8c0aaec1e3fb236c102f4eeb0b4de',"
                        + "'_source':'f.csv','_loaded_at':'1970-01-01T00:00:01.500000Z'}");
    }

    @Test
    void updatesByAPairAndRemovesByATombstone() {
        Corrections c1 = writer(BRIEF);
        c1.history(open(SMALL), closed(SMALL), Tables.CHANGE);
        c1.history(closed(SMALL), null, Tables.CHANGE);

        assertThat(out.on("history"))
                .containsExactly(
                        "{'id':'c1','valid_from':1} {'id':'c1','a':1,'valid_from':1,'valid_to':5}",
                        "{'id':'c1','valid_from':1} tombstone");
        String row = "{'id':'c1'} {'id':'c1','a':1,'valid_from':1,";
        assertThat(out.on("changes"))
                .containsExactly(
                        row + "'valid_to':null,'_action':'DELETE','_is_update':true}",
                        row + "'valid_to':5,'_action':'INSERT','_is_update':true}",
                        row + "'valid_to':5,'_action':'DELETE','_is_update':false}");
    }

    @Test
    void anEraseRepeatsNoValueOnAnyLog() {
        Corrections c1 = writer(BRIEF + ", columns: {a: long}, outputs: [{topic: changes, rows: history, style:"
                + " retract}, {topic: log, rows: current, style: retract}]");
        c1.history(open(SMALL), null, Tables.ERASE);
        c1.current(SMALL, Row.EMPTY, Tables.ERASE);
        c1.forgot(3, Tables.ERASE);

        String erase = "{'id':'c1'} {'id':'c1','valid_to':3,'_action':'ERASE','_is_update':false}";
        assertThat(out.on("changes"))
                .containsExactly(
                        "{'id':'c1'} {'id':'c1','valid_from':1,'valid_to':null,'_action':'DELETE','_is_update':false}",
                        erase);
        assertThat(out.on("log"))
                .containsExactly(
                        "{'id':'c1'} {'id':'c1','_action':'DELETE','_is_update':true}",
                        "{'id':'c1'} {'id':'c1','a':null,'_action':'INSERT','_is_update':true}",
                        erase);
    }

    @Test
    void writesNothingForADifferenceThatRowsDoNotShow() {
        writer("key: [id], time_type: number, names: {is_current: null, valid_to: null}")
                .history(open(SMALL), closed(SMALL), Tables.CHANGE);
        writer(BRIEF + ", valid_to: last_seen, outputs: [{topic: history, rows: history, style: upsert}]")
                .history(new Version(SMALL, 1, 5L, true, null, null, null), closed(SMALL), Tables.CHANGE);
        Corrections limited = writer(BRIEF + ", max_row_bytes: 2000");
        limited.history(open(LARGE), open(OTHER_LARGE), Tables.CHANGE);
        limited.current(LARGE, OTHER_LARGE, Tables.CHANGE);

        assertThat(out.records).isEmpty();
        assertThat(out.reports).isEmpty();
    }

    @Test
    void reportsATooLargeVersionOnce() {
        Corrections c1 = writer(BRIEF + ", max_row_bytes: 2000");
        c1.history(null, open(LARGE), Tables.CHANGE);
        c1.current(null, LARGE, Tables.CHANGE);
        c1.history(open(LARGE), closed(LARGE), Tables.CHANGE);

        assertThat(out.reports).singleElement().asString().contains("[\"c1\"]", "max_row_bytes (2000)", "column is a");
        assertThat(out.on("history"))
                .endsWith("{'id':'c1','valid_from':1} {'id':'c1','valid_from':1,'valid_to':5,'_too_large':true}");
        assertThat(out.on("current")).containsExactly("{'id':'c1'} {'id':'c1','_too_large':true}");
    }

    @Test
    void aRowOfExactlyTheLimitIsWholeAndATableWithoutHistoryReportsItsCurrentRow() {
        int size = "{'id':'c1','a':''}".length() + 2000;
        writer("key: [id], max_row_bytes: " + size + CURRENT_LOG).current(null, LARGE, Tables.CHANGE);
        assertThat(out.on("log").get(0)).contains("xxx");
        assertThat(out.reports).isEmpty();

        writer("key: [id], max_row_bytes: " + (size - 1) + CURRENT_LOG).current(null, LARGE, Tables.CHANGE);
        assertThat(out.on("log").get(1)).contains("'_too_large':true").doesNotContain("xxx");
        assertThat(out.reports).singleElement().asString().startsWith("The current row");
    }

    @Test
    void revisionsRiseAboveBothTheFloorAndTheClock() {
        long now = System.currentTimeMillis() * 1000;
        assertThat(new Revisions(0).next()).isBetween(now, 1L << 53);

        Revisions ahead = new Revisions(2 * now);
        assertThat(new long[] {ahead.next(), ahead.next(), ahead.last()})
                .containsExactly(2 * now + 1, 2 * now + 2, 2 * now + 2);
    }

    @Test
    void spellsTimestampsAsJavaDoes() {
        DateTimeFormatter java = DateTimeFormatter.ofPattern("\"uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'\"")
                .withZone(ZoneOffset.UTC);
        new Random(1)
                .longs(5000, -70_000_000_000_000_000L, 260_000_000_000_000_000L)
                .forEach(micros -> assertThat(
                                TimeText.of(TimeType.TIMESTAMP, micros).toString())
                        .isEqualTo(java.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS))));
    }

    private Corrections writer(String settings) {
        return out.writer(table(settings)).apply(C1);
    }

    private static Version open(Row row) {
        return new Version(row, 1, null, true, null, null, null);
    }

    private static Version closed(Row row) {
        return new Version(row, 1, 5L, false, null, null, null);
    }
}
