package dev.retcon.job;

import static dev.retcon.job.TimelineHarness.change;
import static dev.retcon.job.TimelineHarness.key;
import static dev.retcon.job.TimelineHarness.shown;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.output.OutputRecord;
import dev.retcon.reference.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.apache.flink.types.Either;
import org.apache.flink.util.Collector;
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
    void aFunctionsTimerFiresForItsKey() throws Exception {
        OrderBook book = new OrderBook(TimelineHarness.run(0));
        try (var flink = new KeyedTwoInputStreamOperatorTestHarness<>(
                new BatchingOperator(TimelineHarness.run(0), book, new Reminder()),
                Parcel::keyOf,
                order -> "",
                Types.STRING)) {
            flink.setup(TypeInformation.of(OutputRecord.class).createSerializer(new SerializerConfigImpl()));
            flink.open();
            book.restore(flink.getOperator().getOperatorStateBackend());
            ChangePacker.Pack pack = new ChangePacker.Pack();
            new ChangePacker().add(pack, key("a").key(), change(0, 1, "plan", "pro"));
            flink.processElement1(Either.Left(new Parcel.Changes(key("a").text(), pack.toBytes())), 0);
            flink.prepareSnapshotPreBarrier(1);

            flink.setProcessingTime(7);

            assertThat(flink.extractOutputValues())
                    .extracting(OutputRecord::topic)
                    .containsExactly("t[\"a\"] at 7");
        }
    }

    private static List<String> keysOf(int subtask, int parallelism) {
        return IntStream.range(0, KEYS)
                .mapToObj(i -> "k" + i)
                .filter(id -> KeyGroupRangeAssignment.assignKeyToParallelOperator(
                                key(id).text(), TimelineHarness.KEY_GROUPS, parallelism)
                        == subtask)
                .toList();
    }

    private static final class Reminder extends KeyedProcessFunction<String, Batch, OutputRecord> {
        @Override
        public void processElement(Batch batch, Context context, Collector<OutputRecord> out) {
            context.timerService().registerProcessingTimeTimer(7);
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<OutputRecord> out) {
            out.collect(new OutputRecord(context.getCurrentKey() + " at " + time, null, null, null, Map.of()));
        }
    }
}
