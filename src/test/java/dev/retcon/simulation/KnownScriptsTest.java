package dev.retcon.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.TableKey;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.reference.Event;
import dev.retcon.reference.Settings;
import dev.retcon.simulation.Operation.AtOnce;
import dev.retcon.simulation.Operation.EraseKey;
import dev.retcon.simulation.Operation.Expire;
import dev.retcon.simulation.Operation.RebuildTable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Short scripts that have shown a fault once. The simulation holds the tables against the model after each step. */
class KnownScriptsTest extends WrittenScripts {
    private static final Settings TABLE = Settings.of("""
            key: [id]
            time_type: number
            columns: {id: long, tier: string}
            inputs: [{topic: in, time: t}]
            """);

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "{\"id\":1}")
    void anUndoReachesARecordThatANewColumnRejects(@Nullable String key) {
        start(TABLE);
        send("{\"id\":1,\"t\":1,\"tier\":\"gold\"}", "{\"id\":1,\"t\":2,\"tier\":\"wrong\",\"rank\":\"high\"}");
        simulation.run(new EditTable("t", Edits.withRankToggled(TABLE)));

        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 1, 1, "t", key));

        assertThat(current()).containsExactly("{\"id\":1,\"tier\":\"gold\",\"rank\":null}");
    }

    @Test
    void anEditDoesNotWriteAgainWhatAnEraseIsAboutToTake() {
        start(TABLE);
        send("{\"id\":1,\"t\":1,\"tier\":\"secret\"}", "{\"id\":2,\"t\":1,\"tier\":\"gold\"}");

        new EditTable("t", Edits.withRankToggled(TABLE)).apply(simulation);
        new EraseKey("t", "{\"id\":1}", 5).apply(simulation);

        assertThat(job.settle().records())
                .filteredOn(record -> record.value() != null)
                .map(record -> new String(record.value(), StandardCharsets.UTF_8))
                .anyMatch(value -> value.contains("gold"))
                .noneMatch(value -> value.contains("secret"));
    }

    @Test
    void aKeyThatAnUndoEmptiesLosesItsHeadUnlessItIsErased() {
        start(TABLE);
        send("{\"id\":1,\"t\":5}", "{\"id\":2,\"t\":5}", "{\"id\":3,\"t\":5}");
        simulation.run(new EraseKey("t", "{\"id\":2}", 1));

        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 0, 1, null, null));

        assertThat(job.keys()).map(TableKey::text).containsExactlyInAnyOrder("t[2]", "t[3]");
    }

    @Test
    void aRebuildKeepsTheScopesOfAnExtract() {
        start(Settings.of("""
                key: [region, id]
                time_type: number
                inputs: [{topic: in, rows: extract, scope: [region], exclude: [taken]}]
                """));
        send(
                "{\"region\":\"north\",\"id\":1,\"taken\":1}",
                "{\"region\":\"south\",\"id\":1,\"taken\":1}",
                "{\"region\":\"north\",\"id\":2,\"taken\":2}",
                "{\"close\":1,\"taken\":2}");

        simulation.run(new RebuildTable("t"));

        assertThat(current())
                .containsExactly("{\"region\":\"north\",\"id\":\"2\"}", "{\"region\":\"south\",\"id\":\"1\"}");
    }

    @Test
    void anUndoneChangeMovesNoNewOneBeforeTheSweepHasReachedIt() {
        start(Settings.of("{key: [id], inputs: [{topic: in, time: t, sequence: [seq], sequence_wins: 1d}]}"));
        send("{\"id\":1,\"t\":\"2020-03-01T12:00:00Z\",\"seq\":1,\"tier\":\"wrong\"}");
        // An undo cannot name the keys of an expired record, so it needs a sweep.
        simulation.run(new Expire(0));

        simulation.run(new AtOnce(List.of(
                new TakeBack(TakeBack.By.OFFSETS, 0, 0, null, null),
                sending("{\"id\":1,\"t\":\"2020-03-01T11:00:00Z\",\"seq\":2,\"tier\":\"gold\"}"))));

        assertThat(simulation.tables.get("t").model().history())
                .singleElement()
                .asString()
                .contains("T11:00:00");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEraseDoesNotFollowAMergeThatWasUndone(boolean inNewTable) {
        Settings contacts = Settings.of("{key: [objectId], inputs: [{topic: in, format: hubspot, object: contact}]}");
        start(contacts);
        send("""
                {"subscriptionType":"contact.merge","primaryObjectId":1,"mergedObjectIds":[2],"occurredAt":1583020802000}""", """
                {"subscriptionType":"contact.creation","objectId":2,"occurredAt":1583020801000}""");
        if (!inNewTable) {
            simulation.run(new Expire(0));
        }

        simulation.run(new AtOnce(List.of(
                new TakeBack(TakeBack.By.OFFSETS, 0, 0, null, null), new EraseKey("t", "{\"objectId\":\"1\"}", 5))));
        if (inNewTable) {
            simulation.run(new AddTable("u", contacts, null));
        }

        assertThat(simulation.listedTables())
                .allSatisfy(table -> assertThat(table.model().current()).containsExactly("{\"objectId\":\"2\"}"));
    }

    @Test
    void aPruneKeepsTheRowThatStandsBetweenADeleteAndARestore() {
        start(Settings.of("""
                key: [id]
                time_type: number
                inputs: [{topic: in, time: t, delete_when: {op: d}, restore_when: {op: r}}]
                """));
        send(
                "{\"id\":1,\"t\":2,\"op\":\"d\"}",
                "{\"id\":1,\"t\":3,\"tier\":\"silver\"}",
                "{\"id\":1,\"t\":4,\"op\":\"r\",\"tier\":\"gold\"}");
        simulation.run(new PruneTable("t", 5));

        send("{\"id\":1,\"t\":1,\"name\":\"deleted\"}");

        assertThat(current()).containsExactly("{\"id\":\"1\",\"tier\":\"gold\"}");
    }

    @Test
    void anEraseBarsExtractsAlsoWhereTheLastThingItTookIsTheEndOfARow() {
        start(Settings.of("""
                key: [id]
                time_type: number
                inputs:
                  - {topic: in, time: t, rows: full, until: end}
                  - {topic: nightly, time: t, rows: extract, exclude: [taken]}
                """));
        send("{\"id\":1,\"t\":2,\"end\":5,\"tier\":\"secret\"}");
        simulation.run(new Forget("t", "{\"id\":\"1\"}", EraseRequest.Kind.ALL));
        simulation.run(new Operation.Wait(10, 0));

        simulation.run(
                author.send(List.of(new Event("nightly", 0, "{\"id\":1,\"t\":2,\"tier\":\"secret\",\"taken\":9}"))));

        assertThat(current()).isEmpty();
    }

    @Test
    void aRebuildLosesNothingToTheEndOfABlockInAnotherTable() {
        start(TABLE);
        send("{\"id\":1,\"t\":1,\"tier\":\"gold\"}");
        simulation.run(new Forget("t", "{\"id\":2}", EraseRequest.Kind.ALL));
        simulation.run(new AddTable("u", TABLE, null));
        simulation.run(new Forget("t", "{\"id\":1}", EraseRequest.Kind.BLOCK));
        simulation.run(new Forget("t", "{\"id\":1}", EraseRequest.Kind.UNBLOCK));

        simulation.run(new RebuildTable("u"));

        assertThat(simulation.tables.get("u").model().current()).containsExactly("{\"id\":1,\"tier\":\"gold\"}");
    }

    @Test
    void aNewTableKeepsADeleteThatTheLogMovesPastAnErase() {
        Settings rows = Settings.of("{key: [id], inputs: [{topic: in, format: debezium}]}");
        String event = """
                {"before":%s,"after":{"id":%d},"op":"%s",\
                "source":{"connector":"postgresql","sequence":"[\\"%d\\",\\"%<d\\"]","lsn":%<d,"ts_ms":%d}}""";
        start(rows);
        send(
                event.formatted("null", 0, "c", 10, 1583020810000L),
                event.formatted("{\"id\":0}", 1, "u", 20, 1583020800000L));
        simulation.run(new EraseKey("t", "{\"id\":\"0\"}", 7));

        simulation.run(new AddTable("u", rows, null));

        assertThat(simulation.tables.get("u").model().current()).containsExactly("{\"id\":\"1\"}");
    }

    @Test
    void aRepairAfterAnEditKeepsTheHorizonOfAKeyThatHadNoRows() {
        String table = "{key: [id], time_type: number, inputs: [{topic: in, time: t}]%s}";
        start(Settings.of(table.formatted(", keep_when: {tier: none}")));
        send("{\"id\":1,\"t\":1,\"name\":\"Ann\"}", "{\"id\":1,\"t\":2,\"tier\":\"gold\"}");
        simulation.run(new PruneTable("t", 3));

        simulation.run(new AtOnce(List.of(new EditTable("t", Settings.of(table.formatted(""))), new RepairAll())));

        assertThat(simulation.tables.get("t").model().history())
                .singleElement()
                .asString()
                .contains("gold");
    }

    @Test
    void inANewTableAnExtractStillListsAnErasedKeyThatOpensItsScope() {
        Settings scoped = Settings.of("""
                key: [id]
                time_type: number
                inputs:
                  - {topic: in, time: t}
                  - {topic: nightly, rows: extract, exclude: [taken], scope: [id]}
                """);
        start(scoped);
        simulation.run(new Forget("t", "{\"id\":\"1\"}", EraseRequest.Kind.ALL));
        simulation.run(new Operation.Wait(10, 0));
        simulation.run(author.send(List.of(new Event("nightly", 0, "{\"id\":1,\"taken\":4}"))));
        simulation.run(new AddTable("u", scoped, null));

        send("{\"id\":1,\"t\":2,\"tier\":\"gold\"}");
        simulation.run(author.send(List.of(new Event("nightly", 0, "{\"close\":1,\"taken\":4}"))));

        assertThat(simulation.tables.get("u").model().current()).containsExactly("{\"id\":\"1\",\"tier\":\"gold\"}");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void neitherARestartNorARebuildForgetsTheLastRowOfAScope(boolean rebuilds) {
        Settings scoped = Settings.of("""
                key: [region, id]
                time_type: number
                inputs:
                  - {topic: in, time: t}
                  - {topic: nightly, rows: extract, exclude: [taken], scope: [region]}
                """);
        start(scoped);
        send("{\"region\":\"north\",\"id\":0,\"t\":1}");
        for (int id = 1; id <= 3; id++) {
            simulation.run(author.send(
                    List.of(new Event("nightly", 0, "{\"region\":\"north\",\"id\":" + id + ",\"taken\":4}"))));
        }
        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 1, 1, "t", null));
        simulation.run(rebuilds ? new RebuildTable("t") : new Operation.Restore(2, 0));

        simulation.run(author.send(List.of(new Event("nightly", 0, "{\"close\":1,\"taken\":4}"))));

        assertThat(current()).hasSize(2).noneMatch(row -> row.contains("\"id\":\"0\""));
    }

    @Test
    void aCompactionKeepsWhatARestoreAmongItsChangesHasBroughtBack() {
        Settings restoring = Settings.of("""
                key: [id]
                time_type: number
                inputs: [{topic: in, time: t, delete_when: {op: delete}, restore_when: {op: restore}}]
                """);
        start(restoring);
        simulation.run(new AtOnce(List.of(
                sending(
                        "{\"id\":1,\"t\":1,\"tier\":\"gold\"}",
                        "{\"id\":1,\"t\":2,\"op\":\"delete\"}",
                        "{\"id\":1,\"t\":4,\"name\":\"Ann\"}"),
                new PruneTable("t", 5),
                sending("{\"id\":1,\"t\":3,\"op\":\"restore\"}"))));

        assertThat(current()).singleElement().asString().contains("gold");
        assertThat(job.corrections()).contains(List.of());
    }

    @Test
    void aRebuildKeepsTheOrderOfAnExpiredArrayUnderSequenceWins() {
        start(Settings.of("""
                key: [id]
                inputs: [{topic: in, time: t, sequence: [seq], sequence_wins: 1d}]
                """));
        String array =
                "[{\"id\":1,\"t\":\"2020-03-01T00:00:01Z\",\"seq\":2},{\"id\":1,\"t\":\"2020-03-01T00:00:05Z\",\"seq\":1}]";
        send(array, array);
        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 0, 0, null, null));
        simulation.run(new Expire(1));

        simulation.run(new RebuildTable("t"));

        assertThat(simulation.tables.get("t").model().history())
                .first()
                .asString()
                .contains("\"valid_from\":\"2020-03-01T00:00:01");
    }
}
