package dev.retcon.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.output.OutputRecord;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class MarkOperatorTest {
    /** The first subtask may still be reading that topic, and could not get past an open transaction. */
    @Test
    void nothingReachesTheCommitsTopicAheadOfABarrier() throws Exception {
        Submission run = TimelineHarness.run(0);
        String commits = run.job().commitsTopic();
        try (var flink = new OneInputStreamOperatorTestHarness<>(run.markOperator(), 128, 2, 1)) {
            flink.setup(TypeInformation.of(OutputRecord.class).createSerializer(new SerializerConfigImpl()));
            flink.open();

            flink.processElement(new OutputRecord(commits, null, null, null, Map.of("held", new byte[0])), 0);
            flink.processElement(new OutputRecord("out", null, null, null, Map.of()), 0);
            assertThat(flink.extractOutputValues()).map(OutputRecord::topic).containsExactly("out");

            flink.prepareSnapshotPreBarrier(1);
            flink.processElement(new OutputRecord("out", null, null, null, Map.of()), 0);
            flink.prepareSnapshotPreBarrier(2);
            assertThat(flink.extractOutputValues())
                    .filteredOn(record -> !record.headers().isEmpty())
                    .map(OutputRecord::topic)
                    .containsExactly(commits);
        }
    }
}
