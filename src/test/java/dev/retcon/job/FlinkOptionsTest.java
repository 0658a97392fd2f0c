package dev.retcon.job;

import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTING_INTERVAL;
import static org.apache.flink.state.rocksdb.RocksDBOptions.OPTIONS_FACTORY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.junit.jupiter.api.Test;

class FlinkOptionsTest {
    private static final Map<String, String> EVERY_MINUTE = Map.of("execution.checkpointing.interval", "1min");

    @Test
    void theIntervalFollowsTheTargetLag() {
        assertThat(options("target_lag: 5s", Map.of()).get(CHECKPOINTING_INTERVAL))
                .isEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void theClusterWinsOverRetconAndTheJobFileOverBoth() {
        assertThat(options("", EVERY_MINUTE).get(CHECKPOINTING_INTERVAL)).isEqualTo(Duration.ofMinutes(1));
        assertThat(options("flink: {execution.checkpointing.interval: 7s}", EVERY_MINUTE)
                        .get(CHECKPOINTING_INTERVAL))
                .isEqualTo(Duration.ofSeconds(7));
    }

    @Test
    void aTargetLagThatIsGivenWinsOverTheCluster() {
        Configuration options = options(
                "target_lag: 10s",
                Map.of("execution.checkpointing.interval", "1min", "execution.checkpointing.min-pause", "30s"));

        assertThat(options.get(CHECKPOINTING_INTERVAL)).isEqualTo(Duration.ofSeconds(4));
        assertThat(options.get(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS))
                .isZero();
        assertThat(options("target_lag: 10s\nflink: {execution.checkpointing.interval: 7s}", EVERY_MINUTE)
                        .get(CHECKPOINTING_INTERVAL))
                .isEqualTo(Duration.ofSeconds(7));
    }

    @Test
    void theIntervalLeavesATransactionTimeToCommit() {
        assertThat(options("target_lag: 1h", Map.of()).get(CHECKPOINTING_INTERVAL))
                .hasMinutes(5);
        assertThat(options("", Map.of("execution.checkpointing.interval", "1h")).get(CHECKPOINTING_INTERVAL))
                .hasMinutes(5);
        String patient = "target_lag: 1h\nkafka: {bootstrap.servers: b, transaction.timeout.ms: 7200000}";
        assertThat(options(patient, Map.of()).get(CHECKPOINTING_INTERVAL)).hasMinutes(24);
    }

    @Test
    void compactionsArePutOffOnlyUnderFrequentCheckpoints() {
        assertThat(options("target_lag: 2s", Map.of()).get(OPTIONS_FACTORY))
                .isEqualTo(FewerCompactions.class.getName());
        assertThat(options("", Map.of()).get(OPTIONS_FACTORY)).isNull();
        assertThat(options("target_lag: 2s", Map.of(OPTIONS_FACTORY.key(), "Own"))
                        .get(OPTIONS_FACTORY))
                .isEqualTo("Own");
    }

    @Test
    void theJobKeepsItsNameUnderTheKubernetesOperator() {
        Map<String, String> operator = Map.of("kubernetes.cluster-id", "retcon-j", "pipeline.name", "retcon-j");

        assertThat(options("", operator).get(PipelineOptions.NAME)).isEqualTo("j");
        assertThat(options("flink: {pipeline.name: retcon-j}", operator).get(PipelineOptions.NAME))
                .isEqualTo("retcon-j");
        assertThat(options("", Map.of("pipeline.name", "chosen")).get(PipelineOptions.NAME))
                .isEqualTo("chosen");
    }

    @Test
    void anOptionThatBreaksExactlyOnceIsRefusedByName() {
        assertThatThrownBy(() -> options("", Map.of("execution.checkpointing.mode", "AT_LEAST_ONCE")))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("execution.checkpointing.mode", "EXACTLY_ONCE");
    }

    private static Configuration options(String settings, Map<String, String> given) {
        String yaml = "name: j\ntables: {t: {key: [id], inputs: [{topic: in, time: ts}]}}\n" + settings;
        return FlinkOptions.of(JobFile.parse(yaml, Path.of("."), Map.of()), Configuration.fromMap(given));
    }
}
