package dev.retcon.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.mend.erase.EraseRequest.Kind;
import dev.retcon.reference.Settings;
import dev.retcon.simulation.Operation.AtOnce;
import dev.retcon.simulation.Operation.EraseKey;
import dev.retcon.simulation.Operation.RebuildTable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Short scripts in which an erase or a prune has shown a fault once. */
class KnownForgettingTest extends WrittenScripts {
    private static final String KEY = "{\"id\":\"1\"}";

    private static final Settings NUMBERS = Settings.of("""
            key: [id]
            time_type: number
            valid_to: last_seen
            inputs:
              - {topic: in, time: t, erase_when: {op: erase}}
              - {topic: nightly, time: t, rows: extract, exclude: [taken]}
            """);

    @Test
    void anEraseRecordBarsTheExtractRowsThatACommandHadLeft() {
        start(NUMBERS);
        simulation.run(new Forget("t", KEY, Kind.ALL));
        send("{\"id\":2,\"t\":1}");
        sendTo("nightly", "{\"id\":1,\"t\":1,\"tier\":\"secret\",\"taken\":6}");
        assertThat(current()).anyMatch(row -> row.contains("secret"));

        send("{\"id\":1,\"t\":5,\"op\":\"erase\"}");

        assertThat(current()).noneMatch(row -> row.contains("secret"));
    }

    @Test
    void anUndoneChangeDoesNotMakeAnEraseReachFurtherBeforeTheSweepHasReachedIt() {
        start(NUMBERS);
        sendTo("nightly", "{\"id\":1,\"t\":999,\"taken\":999}", "{\"close\":1,\"taken\":999}");
        simulation.run(new AtOnce(
                List.of(new TakeBack(TakeBack.By.OFFSETS, 0, 1, null, null), new Forget("t", KEY, Kind.ALL))));
        send("{\"id\":2,\"t\":1}", "{\"id\":2,\"t\":2}");

        send("{\"id\":1,\"t\":5,\"tier\":\"gold\"}");

        assertThat(current()).anyMatch(row -> row.contains("gold"));
    }

    @Test
    void aCopyOfAnUndoneChangeIsErasedIfNothingMovesItPastTheEraseAgain() {
        start(Settings.of("""
                key: [id]
                inputs: [{topic: in, time: t, sequence: [seq], sequence_wins: 1d, erase_when: {op: erase}}]
                """));
        String early = "{\"id\":1,\"t\":\"2020-03-01T00:00:00Z\",\"seq\":2,\"note\":\"said at step %d, no. 1;\"}"
                .formatted(Long.MAX_VALUE);
        send("{\"id\":1,\"t\":\"2020-03-01T00:00:07Z\",\"seq\":1}");
        simulation.run(new EraseKey("t", KEY, 2));
        send(early);
        assertThat(current()).anyMatch(row -> row.contains("said at"));
        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 0, 2, null, null));

        send(early);

        assertThat(current()).isEmpty();
        assertThat(simulation.tables.get("t").model().erasedNotes()).isEmpty();
    }

    @Test
    void consumersHearOfAnEraseWhoseKeyAnUndoHasEmptied() {
        start(NUMBERS);
        send("{\"id\":1,\"t\":1,\"tier\":\"secret\"}");
        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 0, 0, null, null));

        new Forget("t", KEY, Kind.ALL).apply(simulation);

        assertThat(logged()).singleElement().asString().contains("\"ERASE\"");
    }

    @Test
    void aVersionDoesNotEndBeforeItsPinnedStartWhenALateRowVoidsTheStepThatGaveIt() {
        start(Settings.of("""
                key: [id]
                time_type: number
                valid_to: last_seen
                inputs:
                  - {topic: in, time: t, delete_when: {op: delete}}
                  - {topic: export, time: t, rows: full, until: end}
                """));
        sendTo("export", "{\"id\":1,\"t\":2,\"end\":6,\"tier\":\"silver\"}");
        send("{\"id\":1,\"t\":4,\"op\":\"delete\"}", "{\"id\":1,\"t\":8,\"tier\":\"gold\"}");
        simulation.run(new PruneTable("t", 6));

        sendTo("export", "{\"id\":1,\"t\":5,\"end\":9,\"tier\":\"bronze\"}");

        assertThat(simulation.tables.get("t").model().history())
                .first()
                .asString()
                .contains("\"valid_from\":5,\"valid_to\":5");
    }

    @Test
    void aTableThatWasRenamedTwiceKeepsAChangeThatTheLogMovesPastAnErase() {
        Settings logged = Settings.of("""
                key: [id]
                inputs: [{topic: in, time: t, sequence: [seq], sequence_wins: 10s}]
                """);
        start(logged);
        send("{\"id\":1,\"t\":\"2020-03-01T00:00:10Z\",\"seq\":1}");
        simulation.run(new EraseKey("t", KEY, 7));
        simulation.run(new AddTable("u", logged, "t"));
        send("{\"id\":1,\"t\":\"2020-03-01T00:00:07Z\",\"seq\":2,\"tier\":\"gold\"}");
        simulation.run(new AddTable("v", logged, "u"));

        simulation.run(new RebuildTable("v"));

        assertThat(simulation.tables.get("v").model().current())
                .singleElement()
                .asString()
                .contains("gold");
    }

    @Test
    void aNewTableInheritsAWaitingEraseOfATopicThatItDoesNotRead() {
        String table = """
                key: [id]
                inputs: [{topic: in, time: t, erase_when: {op: erase}, future: wait, max_future: none}%s]
                """;
        start(Settings.of(
                table.formatted(", {topic: legal, time: t, erase_when: {op: erase}, future: wait, max_future: none}")));
        send("{\"id\":1,\"t\":\"2020-03-01T00:00:00Z\",\"tier\":\"secret\"}");
        sendTo("legal", "{\"id\":1,\"t\":\"2030-01-01T00:00:00Z\",\"op\":\"erase\"}");

        simulation.run(new AddTable("u", Settings.of(table.formatted("")), null));

        assertThat(simulation.tables.get("u").model().current()).isEmpty();
    }

    @Test
    void aTruncateMovesNoChangePastAnEraseOfItsOwnBatch() {
        start(Settings.of("""
                key: [id]
                inputs:
                  - {topic: in, time: t, sequence: [seq], sequence_wins: 1d, truncate_when: {op: truncate}}
                  - {topic: legal, time: t, erase_when: {op: erase}}
                """));
        send("{\"t\":\"2020-03-01T00:00:09Z\",\"seq\":1,\"op\":\"truncate\"}");

        simulation.run(new AtOnce(List.of(
                sendingTo("legal", "{\"id\":1,\"t\":\"2020-03-01T00:00:08Z\",\"op\":\"erase\"}"),
                sending("{\"id\":1,\"t\":\"2020-03-01T00:00:02Z\",\"seq\":2,\"tier\":\"secret\"}"))));

        assertThat(current()).isEmpty();
    }

    @Test
    void aRebuildAnnouncesAPendingEraseThatChangesNoRow() {
        start(NUMBERS);
        send("{\"id\":1,\"t\":1,\"tier\":\"secret\"}");
        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 0, 0, null, null));

        new AtOnce(List.of(new EraseKey("t", KEY, 7), new RebuildTable("t"), new RebuildTable("t"))).apply(simulation);

        assertThat(logged()).singleElement().asString().contains("\"ERASE\"", "\"valid_to\":7");
    }

    @Test
    void aNewTableInheritsHowFarARebuildHasMadeAnEraseReach() {
        start(NUMBERS);
        send("{\"id\":1,\"t\":9,\"tier\":\"secret\"}");
        simulation.run(new AtOnce(List.of(new Forget("t", KEY, Kind.ALL), new RebuildTable("t"))));
        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 0, 0, null, null));
        simulation.run(new AddTable("u", NUMBERS, null));

        send("{\"id\":1,\"t\":8,\"tier\":\"secret\"}");

        assertThat(simulation.tables.get("u").model().current()).isEmpty();
    }

    @Test
    void aNewTableInheritsAnExpiredEraseThatOnlyARebuildHasRead() {
        start(NUMBERS);
        send("{\"id\":2,\"t\":1}");
        simulation.run(new AtOnce(List.of(sending("{\"id\":1,\"t\":9,\"op\":\"erase\"}"), new RebuildTable("t"))));
        simulation.run(new Operation.Expire(Integer.MAX_VALUE));
        simulation.run(new AddTable("u", NUMBERS, null));

        send("{\"id\":1,\"t\":8,\"tier\":\"secret\"}");

        assertThat(simulation.tables.get("u").model().current()).isEmpty();
    }

    @Test
    void aPrunedRowStillShowsItsKeyToALateExtractOfJustItsTime() {
        start(Settings.of("""
                key: [id]
                time_type: number
                inputs:
                  - {topic: in, time: t}
                  - {topic: nightly, time: t, rows: extract, include: [], exclude: [taken]}
                """));
        send("{\"id\":1,\"t\":1,\"tier\":\"gold\"}");
        sendTo("nightly", "{\"id\":1,\"t\":2,\"taken\":5}");
        simulation.run(new PruneTable("t", 6));

        sendTo("nightly", "{\"close\":1,\"taken\":2}");

        assertThat(current()).singleElement().asString().contains("gold");
    }

    /** What the job writes to the history's retract log from now on. */
    private List<String> logged() {
        return job.settle().records().stream()
                .filter(record -> record.topic().endsWith("history.retract"))
                .map(record -> new String(record.value(), StandardCharsets.UTF_8))
                .toList();
    }
}
