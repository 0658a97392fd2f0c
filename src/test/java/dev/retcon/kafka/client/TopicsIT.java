package dev.retcon.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.engine.model.Refusal;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class TopicsIT {
    private final TestBroker broker = TestBroker.shared();
    private TestJob job;

    @BeforeEach
    void writeJob(@TempDir Path folder) {
        job = new TestJob(folder, TestJob.CUSTOMERS);
    }

    @Test
    void createsEachTopicWithThePolicyOfItsUse() {
        Map<String, TopicFacts> facts = Topics.prepare(job.job());

        Map<String, Topics.Found> found = Topics.rehearse(job.job());
        assertThat(found).hasSize(7);
        Map.of(
                        "in", "delete",
                        "customer.history", "compact",
                        "customer.changes", "delete",
                        "customer.current", "compact",
                        "rejected", "delete",
                        "commits", "compact",
                        "retcon-orders", "compact")
                .forEach((topic, policy) ->
                        assertThat(found.get(job.topic(topic)).settings()).containsEntry("cleanup.policy", policy));
        assertThat(found.get(job.topic("customer.current")).settings())
                .containsEntry("max.compaction.lag.ms", "86400000");
        assertThat(job.command("check").succeeded().out()).doesNotContain("can keep erased");
        assertThat(facts.get(job.topic("commits")).partitions()).isOne();
        assertThat(Topics.prepare(job.job())).isEqualTo(facts);
    }

    @Test
    void aTopicTakesARecordAsLargeAsItsFactsSayEvenIfItDoesNotCompress() throws Exception {
        job.edit(TestJob.CUSTOMERS + "    max_row_bytes: 3000000\n");
        Map<String, TopicFacts> facts = Topics.prepare(job.job());
        assertThat(facts.get(job.topic("in")).maxRecordBytes()).isGreaterThan(16 << 20);
        assertThat(facts.get(job.topic("customer.history")).maxRecordBytes()).isGreaterThan(3_000_000);

        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(broker.settings())) {
            for (String topic : new String[] {"in", "customer.changes", "rejected"}) {
                byte[] value = new byte[facts.get(job.topic(topic)).maxRecordBytes()];
                new Random(1).nextBytes(value);
                producer.send(new ProducerRecord<>(job.topic(topic), value)).get();
                assertThat(job.records(topic).get(0).value()).isEqualTo(value);
            }
        }
    }

    @Test
    void refusesAllUnsuitableTopicsAtOnceAndCreatesNothing() {
        broker.createTopic(job.topic("customer.history"), 1, Map.of("cleanup.policy", "compact,delete"));
        broker.createTopic(job.topic("customer.changes"), 1, Map.of("cleanup.policy", "compact"));
        broker.createTopic(
                job.topic("customer.current"), 1, Map.of("cleanup.policy", "compact", "max.message.bytes", "500000"));

        assertThatThrownBy(() -> Topics.prepare(job.job()))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(
                        "Set cleanup.policy=compact", "Set cleanup.policy=delete", "lower the table's max_row_bytes");
        assertThat(TopicReader.stableEnds(broker.settings(), job.topic("commits")))
                .isEmpty();
    }

    @Test
    void checkSaysWhereErasedValuesWouldStay() {
        broker.createTopic(job.topic("customer.history"), 1, Map.of("cleanup.policy", "compact"));
        broker.createTopic(job.topic("customer.changes"), 1, Map.of("retention.ms", "-1"));

        assertThat(job.command("check").succeeded().out())
                .contains(
                        job.topic("customer.changes") + " never expires",
                        job.topic("customer.history") + " can keep erased values for good",
                        "set max.compaction.lag.ms=86400000");
    }

    @Test
    void checkWarnsOfAShortRetentionAndChangesNothing() {
        broker.createTopic(job.topic("in"), 3, Map.of("retention.ms", "21600000"));

        assertThat(job.command("check").succeeded().out())
                .contains("3 partitions, kept for 6 hours", "warning: " + job.topic("in"), "Retcon will create it");
        assertThat(Topics.inspect(job.job())).containsOnlyKeys(job.topic("in"));
        assertThat(job.stateFolder()).doesNotExist();
    }
}
