package dev.retcon.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class HangingBrokerStress {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String RECORD = "{\"id\":\"%s\",\"ts\":\"2025-01-01\"}";

    @TempDir
    Path folder;

    @Test
    void aBrokerThatHangsIsNamedAndTheJobGoesOnAfterIt() throws IOException {
        try (BrokerFront front = new BrokerFront()) {
            // The indented line joins the job file's kafka settings.
            TestJob job = front.job(
                    folder,
                    "  producer: {max.block.ms: 3000, request.timeout.ms: 2000, delivery.timeout.ms: 3000}\ntarget_lag: 1s\n");
            job.send(RECORD.formatted("a"));
            try (TestJob.Running run = job.start()) {
                await().atMost(PATIENCE)
                        .until(() -> job.rows("customer.current").size() == 1);

                front.hang(true);
                await().atMost(PATIENCE).untilAsserted(() -> assertThat(run.messages())
                        .contains("will restart", "Waited in vain for the Kafka broker at " + front.address()));
                front.hang(false);

                job.send(RECORD.formatted("b"));
                await().atMost(PATIENCE)
                        .ignoreExceptions()
                        .until(() -> job.rows("customer.current").size() == 2);
                run.stop().succeeded();
            }
        }
    }
}
