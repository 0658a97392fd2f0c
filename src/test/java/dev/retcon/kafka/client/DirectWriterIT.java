package dev.retcon.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.engine.model.Refusal;
import dev.retcon.output.OutputRecord;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class DirectWriterIT {
    private TestJob job;

    @BeforeEach
    void createTopic(@TempDir Path folder) {
        job = new TestJob(folder, TestJob.CUSTOMERS);
        TestBroker.shared().createTopic(job.topic("direct"), 1, Map.of());
    }

    @Test
    void aCommitDoesNotOvertakeItsRecordsOnABusyMachine() throws Exception {
        try (DirectWriter writer = new DirectWriter(job.job(), Map.of())) {
            commit(writer, "first");
            Object batches = writer;
            for (String field : List.of("producer", "accumulator", "incomplete")) {
                batches = FieldUtils.readField(batches, field, true);
            }
            StallingBatches stalling = new StallingBatches();
            FieldUtils.writeField(batches, "incomplete", stalling, true);
            // The end of a transaction wakes the producer's thread, which then looks for unsent records.
            commit(writer, "second");
            stalling.stalls.acquire();
            commit(writer, "third");
        }
        assertThat(written()).containsExactly("first", "second", "third");
    }

    @Test
    void aWriterThatAnotherHasReplacedSaysSoAndWritesNothing() {
        try (DirectWriter earlier = new DirectWriter(job.job(), Map.of());
                DirectWriter later = new DirectWriter(job.job(), Map.of())) {
            assertThatThrownBy(() -> commit(earlier, "earlier"))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("at the same time");
            commit(later, "later");
        }
        assertThat(written()).containsExactly("later");
    }

    private void commit(DirectWriter writer, String text) {
        writer.write(new OutputRecord(job.topic("direct"), null, text.getBytes(UTF_8), text.getBytes(UTF_8), Map.of()));
        writer.commit();
    }

    private List<String> written() {
        return job.records("direct").stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    /** Holds up the producer's thread just after it has found no unsent records, as a busy machine may. */
    private static final class StallingBatches extends HashSet<Object> {
        private static final long serialVersionUID = 1;

        final Semaphore stalls = new Semaphore(0);

        @Override
        public synchronized boolean isEmpty() {
            boolean empty = super.isEmpty();
            if (empty) {
                stalls.drainPermits();
                stalls.release();
                try {
                    // Unlike a sleep, this lets the other thread add records meanwhile.
                    wait(300);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
                stalls.drainPermits();
            }
            return empty;
        }
    }
}
