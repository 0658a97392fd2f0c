package dev.retcon.job;

import static dev.retcon.job.TimelineHarness.key;
import static dev.retcon.job.TimelineHarness.shown;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.job.progress.WaitingChanges;
import dev.retcon.output.OutputRecord;
import dev.retcon.reference.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.junit.jupiter.api.Test;

class BatchingOperatorTest {
    private static final int KEYS = 60;

    @Test
    void changesWaitForTheBarrierAndGiveTheirNetEffectWhileReadyRecordsPass() throws Exception {
        try (TimelineHarness subtask = new TimelineHarness(0, 1, List.of(), 0)) {
            subtask.send("a", 20, "plan", "pro");
            subtask.send("a", 10, "plan", "pro");
            subtask.send(new OutputRecord("j.rejected", null, null, null, Map.of()));
            assertThat(subtask.emitted()).extracting(OutputRecord::topic).containsExactly("j.rejected");

            subtask.checkpoint(1);

            assertThat(shown(subtask.emitted()))
                    .containsExactly("{'id':'a','plan':'pro','valid_from':10,'valid_to':null,'_action':'INSERT'}");
        }
    }

    @Test
    void afterARescaleEachKeyFindsItsPagesAndRevisionsRiseAboveThoseOfAllSubtasks() throws Exception {
        long aheadOfTheClock = 1L << 52;
        List<OperatorSubtaskState> state = new ArrayList<>();
        for (int index = 0; index < 2; index++) {
            try (TimelineHarness subtask = new TimelineHarness(index, 2, List.of(), index * aheadOfTheClock)) {
                for (String id : keysOf(index, 2)) {
                    for (int time = 10; time <= 1_000; time += 10) {
                        subtask.send(id, time, "plan", "free");
                    }
                }
                state.add(subtask.checkpoint(1));
            }
        }

        List<OutputRecord> corrections = new ArrayList<>();
        for (int index = 0; index < 3; index++) {
            try (TimelineHarness subtask = new TimelineHarness(index, 3, state, 0)) {
                for (String id : keysOf(index, 3)) {
                    subtask.send(id, 15, "plan", "pro");
                }
                subtask.checkpoint(2);
                corrections.addAll(subtask.emitted());
            }
        }

        assertThat(shown(corrections))
                .hasSize(4 * KEYS)
                .filteredOn(row -> row.endsWith("'free','valid_from':20,'valid_to':null,'_action':'INSERT'}"))
                .hasSize(KEYS);
        assertThat(corrections)
                .allMatch(record -> Json.parse(new String(record.value(), UTF_8))
                                .get("_revision")
                                .asLong()
                        > aheadOfTheClock);
    }

    @Test
    void waitingChangesAreCountedAnewAfterARescaleAndComeInByTheirTimers() throws Exception {
        List<OperatorSubtaskState> state;
        try (TimelineHarness subtask = new TimelineHarness(0, 1, List.of(), 0)) {
            for (int i = 0; i < KEYS; i++) {
                subtask.sendDated("k" + i, 1_000, "pro");
                subtask.sendDated("k" + i, 2_000, "max");
            }
            state = List.of(subtask.checkpoint(1));
            assertThat(subtask.emitted()).isEmpty();
            assertThat(subtask.pending()).containsExactly(new WaitingChanges.Count(2 * KEYS, 1_000));
        }

        long waiting = 0;
        List<OutputRecord> written = new ArrayList<>();
        for (int index = 0; index < 2; index++) {
            try (TimelineHarness subtask = new TimelineHarness(index, 2, state, 0)) {
                subtask.checkpoint(2);
                subtask.pass(1_500);
                subtask.checkpoint(3);
                written.addAll(subtask.emitted());
                assertThat(subtask.pending())
                        .extracting(WaitingChanges.Count::next)
                        .containsExactly(2_000L);
                waiting += subtask.pending().get(0).changes();
            }
        }

        assertThat(waiting).isEqualTo(KEYS);
        assertThat(written).hasSize(KEYS).allMatch(record -> new String(record.value(), UTF_8).contains("\"pro\""));
    }

    private static List<String> keysOf(int subtask, int parallelism) {
        return IntStream.range(0, KEYS)
                .mapToObj(i -> "k" + i)
                .filter(id -> KeyGroupRangeAssignment.assignKeyToParallelOperator(
                                key(id).text(), TimelineHarness.KEY_GROUPS, parallelism)
                        == subtask)
                .toList();
    }
}
