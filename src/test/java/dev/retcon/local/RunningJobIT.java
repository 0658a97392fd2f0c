package dev.retcon.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunningJobIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Test
    void aJobWhoseTaskManagerHasEndedIsGivenUp(@TempDir Path folder) throws Exception {
        Job job = new TestJob(folder, TestJob.CUSTOMERS).job();
        List<String> notices = new ArrayList<>();
        try (StateFolder state = StateFolder.lock(job, notices::add);
                LocalFlink flink = LocalFlink.start(job, state)) {
            StreamExecutionEnvironment environment = flink.environment();
            // Flink restarts only a job that has checkpoints.
            environment.enableCheckpointing(PATIENCE.toMillis());
            environment.fromSequence(0, Long.MAX_VALUE).sinkTo(new DiscardingSink<>());
            RunningJob running =
                    new RunningJob(flink.cluster(), environment.executeAsync().getJobID(), notices::add);
            await().atMost(PATIENCE).until(() -> running.look().running());

            flink.cluster().terminateTaskManager(0).join();

            assertThatThrownBy(() -> await().atMost(PATIENCE).until(running::look, sight -> false))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("The next run goes on from the last checkpoint");
            assertThat(notices).last().isEqualTo("Flink's task manager has ended.");
        }
    }
}
