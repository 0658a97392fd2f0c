package dev.retcon.kafka.connector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputReaderIT {
    @Test
    @SuppressWarnings("unchecked")
    void anEmptyPartitionWakesTheTaskHoweverOftenThatHasAsked(@TempDir Path folder) throws Exception {
        TestJob job = new TestJob(folder, TestJob.CUSTOMERS);
        TestBroker.shared().createTopic(job.topic("in"), 1, Map.of());
        var idle = (SourceReader<Fetched, KafkaPartitionSplit>) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SourceReader.class},
                (proxy, method, arguments) ->
                        method.getName().equals("isAvailable") ? new CompletableFuture<Void>() : null);
        try (InputReader reader = new InputReader(idle, job.job())) {
            List<CompletableFuture<Void>> asked = List.of(reader.isAvailable(), reader.isAvailable());
            assertThat(asked).noneMatch(CompletableFuture::isDone);

            reader.addSplits(List.of(new KafkaPartitionSplit(new TopicPartition(job.topic("in"), 0), 0)));

            assertThat(asked).allMatch(CompletableFuture::isDone);
        }
    }
}
