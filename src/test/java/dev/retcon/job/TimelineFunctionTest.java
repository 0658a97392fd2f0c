package dev.retcon.job;

import static dev.retcon.job.TimelineHarness.change;
import static dev.retcon.job.TimelineHarness.key;
import static dev.retcon.job.TimelineHarness.shown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

/** The function alone, under Flink's own operator. */
class TimelineFunctionTest {
    @Test
    void aLateChangeAfterARestoreSplitsItsVersionAndFlowsIntoTheNext() throws Exception {
        OperatorSubtaskState state;
        try (var flink = harness()) {
            flink.open();
            flink.processElement(
                    Visit.of("t", key("a").key(), List.of(change(0, 10, "mail", "old"), change(1, 30, "plan", "pro"))),
                    0);
            state = flink.snapshot(1, 0);
        }

        try (var flink = harness()) {
            flink.initializeState(state);
            flink.open();
            flink.processElement(Visit.of("t", key("a").key(), List.of(change(2, 20, "mail", "new"))), 0);

            assertThat(shown(flink.extractOutputValues()))
                    .containsExactly(
                            "{'id':'a','mail':'old','valid_from':10,'valid_to':30,'_action':'DELETE'}",
                            "{'id':'a','mail':'old','valid_from':10,'valid_to':20,'_action':'INSERT'}",
                            "{'id':'a','mail':'new','valid_from':20,'valid_to':30,'_action':'INSERT'}",
                            "{'id':'a','mail':'old','plan':'pro','valid_from':30,'valid_to':null,'_action':'DELETE'}",
                            "{'id':'a','mail':'new','plan':'pro','valid_from':30,'valid_to':null,'_action':'INSERT'}");
        }
    }

    /** A record that the orders topic refused would fail the job at every restart. */
    @Test
    void theOrderForManyMergedKeysComesInPartsThatFitItsTopic() throws Exception {
        Map<String, Edit> gone = new HashMap<>();
        IntStream.range(0, 3000)
                .forEach(i -> gone.put(key("x".repeat(500) + i).key().json(), Edit.CLEAR));
        Change merge = new Change(change(0, 10, "mail", "old").position(), Change.Kind.MERGE, Patch.of(gone), null);
        try (var flink = harness()) {
            flink.open();
            flink.processElement(Visit.of("t", key("a").key(), List.of(merge)), 0);
            flink.processElement(
                    Visit.of(
                            "t",
                            key("a").key(),
                            List.of(Erasure.upTo(new Moment(20, 0)).change(1))),
                    0);

            assertThat(flink.extractOutputValues())
                    .filteredOn(record ->
                            record.topic().equals(TimelineHarness.run(0).job().ordersTopic()))
                    .allMatch(record -> record.value().length < 900 << 10)
                    .flatMap(record ->
                            Documents.read(record.value(), Erase.class).keys())
                    .hasSize(gone.size())
                    .allMatch(gone::containsKey);
        }
    }

    private static KeyedOneInputStreamOperatorTestHarness<String, Visit, OutputRecord> harness() throws Exception {
        var flink = new KeyedOneInputStreamOperatorTestHarness<>(
                new KeyedProcessOperator<>(new TimelineFunction(
                        TimelineHarness.run(0),
                        new SubtaskOrders(TimelineHarness.run(0), () -> OrderHistory.EMPTY),
                        new WaitingTimers(TimelineHarness.run(0)))),
                (Visit visit) -> new TableKey(visit.table(), visit.key()).text(),
                Types.STRING);
        flink.setStateBackend(new EmbeddedRocksDBStateBackend());
        flink.setup(TypeInformation.of(OutputRecord.class).createSerializer(new SerializerConfigImpl()));
        return flink;
    }
}
