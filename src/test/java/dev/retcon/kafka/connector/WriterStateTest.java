package dev.retcon.kafka.connector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.file.JobFile;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.internal.TransactionAbortStrategyImpl;
import org.apache.flink.connector.kafka.sink.internal.TransactionAbortStrategyImpl.TransactionAborter;
import org.apache.flink.connector.kafka.sink.internal.TransactionOwnership;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.junit.jupiter.api.Test;

/**
 * What {@link PooledWriter} assumes when it edits the connector's writer state, and no compiler checks. If one of these
 * fails after an upgrade of the connector, read its writer again before changing the test.
 */
class WriterStateTest {
    private final SimpleVersionedSerializer<KafkaWriterState> serializer = new OutputSink(
                    JobFile.parse(
                            "{name: j, kafka: {bootstrap.servers: '127.0.0.1:1'}, tables: {t: {key: id, inputs: [{topic: in, time: ts}]}}}",
                            Path.of("."),
                            Map.of()),
                    Map.of(),
                    restored -> {})
            .getWriterStateSerializer();

    @Test
    void theStateHasNoPartThatACopyWouldDrop() {
        assertThat(KafkaWriterState.class.getDeclaredFields())
                .filteredOn(field -> !Modifier.isStatic(field.getModifiers()))
                .extracting(Field::getName)
                .containsExactlyInAnyOrder(
                        "transactionalIdPrefix",
                        "ownedSubtaskId",
                        "totalNumberOfOwnedSubtasks",
                        "transactionOwnership",
                        "precommittedTransactionalIds");
        assertThat(serializer.getVersion()).isEqualTo(2);
    }

    @Test
    void ownershipTellsTheStateOfFormat1FromAPooledOne() throws IOException {
        KafkaWriterState old = serializer.deserialize(1, new byte[] {0, 1, 'j'});

        assertThat(old.getTransactionalIdPrefix()).isEqualTo("j");
        assertThat(old.getTransactionOwnership()).isNotEqualTo(TransactionOwnership.EXPLICIT_BY_WRITER_STATE);
    }

    @Test
    void aStartAbortsWhatIsOpenUnderThePrefixUnlessTheStateCallsItPending() {
        Restart restart = new Restart(
                List.of("j--sink-0-0", "j--sink-0-1", "other--sink-0-0"), Set.of("j--sink-0-1"), new ArrayList<>());

        TransactionAbortStrategyImpl.LISTING.abortTransactions(restart);

        assertThat(restart.aborted()).containsExactly("j--sink-0-0");
    }

    /** What the connector's one writer finds at a restart. */
    private record Restart(List<String> open, Set<String> pending, List<String> aborted)
            implements TransactionAbortStrategyImpl.Context {
        @Override
        public Collection<String> getOpenTransactionsForTopics() {
            return open;
        }

        @Override
        public Set<String> getPrecommittedTransactionalIds() {
            return pending;
        }

        @Override
        public Set<String> getPrefixesToAbort() {
            return Set.of("j--sink");
        }

        @Override
        public boolean ownsTransactionalId(String id) {
            return true;
        }

        @Override
        public int getCurrentSubtaskId() {
            return 0;
        }

        @Override
        public int getCurrentParallelism() {
            return 1;
        }

        @Override
        public long getStartCheckpointId() {
            return 1;
        }

        @Override
        public TransactionAborter getTransactionAborter() {
            return id -> {
                aborted.add(id);
                return 0;
            };
        }
    }
}
