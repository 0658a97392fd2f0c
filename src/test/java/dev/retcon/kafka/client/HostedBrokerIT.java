package dev.retcon.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Refusal;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.connector.OutputSink;
import dev.retcon.output.OutputRecord;
import dev.retcon.testkit.HostedPolicy;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Brokers that refuse settings or lack a feature. */
@Timeout(120)
class HostedBrokerIT {
    private static final String RECORD = "{\"id\":\"%s\",\"ts\":\"2025-01-01\"}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        HostedPolicy.BOUNDED + ", 52428800, 604800000",
        HostedPolicy.SERVERLESS + ", 134217728, 9223372036854775807"
    })
    void topicsGetTheBestSettingsThatThePolicyAllows(String policy, String segment, String lag) {
        Job job = jobUnder(policy, "");
        assertThat(Topics.rehearse(job)).isEmpty();

        Topics.prepare(job);

        Map<String, Topics.Found> found = Topics.rehearse(job);
        assertThat(found.get(job.name() + ".in").settings()).containsEntry("max.message.bytes", "8388608");
        assertThat(found.get(job.commitsTopic()).settings()).containsEntry("segment.bytes", segment);
        assertThat(found.get(job.name() + ".customer.history").settings())
                .containsEntry("cleanup.policy", "compact")
                .containsEntry("max.compaction.lag.ms", lag);
    }

    @Test
    void aSettingThatRowsNeedIsNotGivenUp() {
        assertThatThrownBy(() -> Topics.prepare(jobUnder(HostedPolicy.BOUNDED, "    max_row_bytes: 10000000")))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("max.message.bytes=100", "is not allowed", "max_row_bytes");
    }

    @Test
    void aBrokerWithoutTransactionsIsNamed() throws IOException {
        try (BrokerFront front = new BrokerFront()) {
            front.editAnswers(ApiKeys.API_VERSIONS, answer -> ((ApiVersionsResponseData) answer)
                    .apiKeys()
                    .removeIf(api -> ApiKeys.forId(api.apiKey()).name().matches(".*(TXN|TRANSACTIONS).*")));

            assertThat(front.job(folder, "").command("check").refused())
                    .contains(front.address(), "has no transactions");
        }
    }

    @Test
    void aBrokerWithoutLz4IsToldFromOtherFaults() throws IOException {
        try (BrokerFront front = new BrokerFront()) {
            front.editAnswers(ApiKeys.PRODUCE, HostedBrokerIT::refuseFormat);
            TestJob job = front.job(folder, "");
            Path file = Files.writeString(folder.resolve("one.json"), RECORD.formatted("a"));

            assertThat(job.command("load", file.toString()).refused()).contains("LZ4", "compression.type");
            assertThat(job.command("run", "--once").refused()).contains("LZ4", "compression.type");
        }
    }

    /** Flink would end the task manager. */
    @Test
    void aSinkWhoseLastSendWasRefusedClosesWithoutThrowing() throws Exception {
        try (BrokerFront front = new BrokerFront()) {
            front.editAnswers(ApiKeys.PRODUCE, HostedBrokerIT::refuseFormat);
            Job job = front.job(folder, "").job();
            OutputSink sink = new OutputSink(job, Topics.prepare(job), restored -> {});
            var task = new OneInputStreamOperatorTestHarness<>(
                    new SinkWriterOperatorFactory<OutputRecord, KafkaCommittable>(sink));
            task.setup(CommittableMessageTypeInfo.of(sink::getCommittableSerializer)
                    .createSerializer(new SerializerConfigImpl()));
            task.open();
            task.processElement(CommitRecords.of(job, "any", "any"), 0);
            Awaitility.await().until(() -> !task.getTaskMailbox().drain().isEmpty());

            assertThatCode(task::close).doesNotThrowAnyException();
        }
    }

    private static void refuseFormat(ApiMessage answer) {
        ((ProduceResponseData) answer)
                .responses().stream()
                        .flatMap(topic -> topic.partitionResponses().stream())
                        .forEach(partition -> partition.setErrorCode(Errors.UNSUPPORTED_FOR_MESSAGE_FORMAT.code()));
    }

    private Job jobUnder(String policy, String tableSettings) {
        String name = TestBroker.freshName(policy);
        String head = "name: %s\nkafka: {bootstrap.servers: '%s'}\n"
                .formatted(name, TestBroker.shared().address());
        return JobFile.parse(head + TestJob.CUSTOMERS.replace("@NAME", name) + tableSettings, folder, Map.of());
    }
}
