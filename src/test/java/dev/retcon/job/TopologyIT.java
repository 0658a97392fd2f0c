package dev.retcon.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Job;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopologyIT {
    /** Savepoints name these uids, so a change here needs a migration. */
    @Test
    void allAfterTheShuffleIsOneChainWithLastingUids(@TempDir Path folder) {
        TestJob test = new TestJob(folder, """
                tables:
                  customer:
                    key: [id]
                    inputs: [{topic: "@NAME.a", time: ts}, {topic: "@NAME.a", time: at}]
                """);
        Job job = test.job();
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(FlinkOptions.of(job, new Configuration()));
        Topology.wire(env, Submission.prepare(job, false));

        List<JobVertex> tasks = env.getStreamGraph().getJobGraph().getVerticesSortedTopologicallyFromSources();

        String source = "source/customer/" + test.topic("a");
        assertThat(tasks.stream().map(TopologyIT::uids))
                .containsExactlyInAnyOrder(
                        List.of(source + "/0/decode", source + "/0"),
                        List.of(source + "/1/decode", source + "/1"),
                        List.of("orders/wrap", "orders"),
                        List.of("Sink Committer: sink", "sink", "marks", "timelines"));
        assertThat(tasks).extracting(JobVertex::getMaxParallelism).containsOnly(720);
    }

    private static List<String> uids(JobVertex task) {
        return task.getOperatorIDs().stream()
                .map(OperatorIDPair::getUserDefinedOperatorUid)
                .toList();
    }
}
