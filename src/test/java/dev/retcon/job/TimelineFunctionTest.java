package dev.retcon.job;

import static dev.retcon.job.TimelineHarness.change;
import static dev.retcon.job.TimelineHarness.key;
import static dev.retcon.job.TimelineHarness.shown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.output.OutputRecord;
import java.util.List;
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
                    new Batch(key("a"), List.of(change(0, 10, "mail", "old"), change(1, 30, "plan", "pro"))), 0);
            state = flink.snapshot(1, 0);
        }

        try (var flink = harness()) {
            flink.initializeState(state);
            flink.open();
            flink.processElement(new Batch(key("a"), List.of(change(2, 20, "mail", "new"))), 0);

            assertThat(shown(flink.extractOutputValues()))
                    .containsExactly(
                            "{'id':'a','mail':'old','valid_from':10,'valid_to':30,'_action':'DELETE'}",
                            "{'id':'a','mail':'old','valid_from':10,'valid_to':20,'_action':'INSERT'}",
                            "{'id':'a','mail':'new','valid_from':20,'valid_to':30,'_action':'INSERT'}",
                            "{'id':'a','mail':'old','plan':'pro','valid_from':30,'valid_to':null,'_action':'DELETE'}",
                            "{'id':'a','mail':'new','plan':'pro','valid_from':30,'valid_to':null,'_action':'INSERT'}");
        }
    }

    private static KeyedOneInputStreamOperatorTestHarness<String, Batch, OutputRecord> harness() throws Exception {
        var flink = new KeyedOneInputStreamOperatorTestHarness<>(
                new KeyedProcessOperator<>(new TimelineFunction(
                        TimelineHarness.run(0),
                        new OrderBook(TimelineHarness.run(0)),
                        new Agenda(TimelineHarness.run(0)))),
                (Batch batch) -> batch.key().text(),
                Types.STRING);
        flink.setStateBackend(new EmbeddedRocksDBStateBackend());
        flink.setup(TypeInformation.of(OutputRecord.class).createSerializer(new SerializerConfigImpl()));
        return flink;
    }
}
