package dev.retcon.job;

import static dev.retcon.job.TimelineHarness.key;
import static dev.retcon.job.TimelineHarness.shown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.Test;

class SweepTest {
    private static final int KEYS = 300;

    @Test
    void anOrderThatNamesItsKeysVisitsNoOtherAndHoldsForWhatIsStillToBeRead() throws Exception {
        try (TimelineHarness subtask = new TimelineHarness(0, 1, List.of(), 0)) {
            subtask.send("a", 10, "plan", "wrong");
            subtask.send("b", 10, "plan", "wrong");
            subtask.checkpoint(1);
            subtask.emitted();

            subtask.send(undo(0, 2, Map.of("t", List.of(key("a").key().json()))));
            subtask.send("c", 10, "plan", "wrong");
            subtask.checkpoint(2);
            subtask.pass(1_000);

            List<OutputRecord> emitted = subtask.emitted();
            assertThat(rows(emitted))
                    .containsExactly("{'id':'a','plan':'wrong','valid_from':10,'valid_to':null,'_action':'DELETE'}");
            assertThat(progress(emitted).unfinished()).isEmpty();
        }
    }

    @Test
    void aSweepLetsChangesAndCheckpointsThroughAndStartsAgainAfterARescale() throws Exception {
        OperatorSubtaskState state;
        try (TimelineHarness subtask = new TimelineHarness(0, 1, List.of(), 0)) {
            for (int i = 0; i < KEYS; i++) {
                subtask.send("k" + i, 10, "plan", "wrong");
            }
            subtask.checkpoint(1);
            subtask.emitted();
            subtask.send(undo(0, KEYS - 1, Map.of()));
            subtask.checkpoint(2);
            subtask.send("live", 10, "plan", "good");
            state = subtask.checkpoint(3);

            List<OutputRecord> emitted = subtask.emitted();
            assertThat(rows(emitted)).singleElement().asString().contains("'live'");
            assertThat(progress(emitted).unfinished()).containsExactly("u");
        }

        List<String> takenBack = new ArrayList<>();
        for (int index = 0; index < 2; index++) {
            try (TimelineHarness subtask =
                    new TimelineHarness(index, 2, List.of(state), 0, undo(0, KEYS - 1, Map.of()))) {
                subtask.announceOrders();
                for (int checkpoint = 4; checkpoint < 40; checkpoint++) {
                    subtask.checkpoint(checkpoint);
                    subtask.pass(10);
                }
                List<OutputRecord> emitted = subtask.emitted();
                takenBack.addAll(rows(emitted));
                assertThat(progress(emitted).unfinished()).isEmpty();
            }
        }
        assertThat(takenBack)
                .hasSize(KEYS)
                .doesNotHaveDuplicates()
                .allMatch(row -> row.matches(".*'wrong'.*'DELETE'}"));
    }

    @Test
    void anExtractClosesOnceEveryPartitionHasEndedAndItsRowsHaveArrivedAlsoAcrossARestore() throws Exception {
        OperatorSubtaskState state;
        try (TimelineHarness subtask = new TimelineHarness(0, 1, List.of(), 0)) {
            subtask.send("gone", 10, "plan", "old");
            subtask.send("kept", 10, "plan", "old");
            subtask.checkpoint(1);
            subtask.emitted();
            subtask.send(close(0));
            state = subtask.checkpoint(2);
            subtask.pass(1_000);
            assertThat(rows(subtask.emitted())).isEmpty();
        }
        try (TimelineHarness subtask = new TimelineHarness(0, 1, List.of(state), 0)) {
            subtask.send(close(1));
            subtask.pass(1_000);
            subtask.send("kept", 20, "plan", "old");
            for (int checkpoint = 3; checkpoint < 10; checkpoint++) {
                subtask.checkpoint(checkpoint);
                subtask.pass(10);
            }

            assertThat(rows(subtask.emitted()))
                    .containsExactly(
                            "{'id':'gone','plan':'old','valid_from':10,'valid_to':null,'_action':'DELETE'}",
                            "{'id':'gone','plan':'old','valid_from':10,'valid_to':20,'_action':'INSERT'}");
        }
    }

    private static CloseRecord close(int partition) {
        return CloseRecord.ofExtract(
                new Position(20, 0, List.of(), new LogPlace(new InputId("in", 0), partition, 99, 0)), "", 2, false);
    }

    private static Undo undo(long first, long last, Map<String, List<String>> visits) {
        return new Undo(
                "u",
                0,
                "",
                null,
                null,
                List.of(),
                List.of(new Span("in", "id", 0, new long[] {first, last}, 0, 0, true)),
                visits);
    }

    private static List<String> rows(List<OutputRecord> records) {
        return shown(records.stream()
                .filter(record -> !record.topic().equals("j.commits"))
                .toList());
    }

    private static OrderProgress progress(List<OutputRecord> records) {
        List<OutputRecord> reports = records.stream()
                .filter(record -> record.topic().equals("j.commits"))
                .toList();
        return Documents.read(reports.get(reports.size() - 1).value(), OrderProgress.class);
    }
}
