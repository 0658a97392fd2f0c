package dev.retcon.kafka.connector;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.Transactions;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;

/**
 * Fails the task when a commit fails. The connector only logs a transaction that timed out or was fenced, and goes on
 * without its rows.
 *
 * <p>A transaction from restored state is the exception. It may have been committed so long ago that the broker has
 * forgotten it (FLINK-39072), or that its id has been used again. The marks on the commits topic tell whether it was
 * committed, so its failure is ignored here.
 */
final class StrictCommitter implements Committer<KafkaCommittable> {
    private final Job job;
    private final Committer<KafkaCommittable> committer;

    StrictCommitter(Job job, Committer<KafkaCommittable> committer) {
        this.job = job;
        this.committer = committer;
    }

    @Override
    public void commit(Collection<CommitRequest<KafkaCommittable>> requests) throws IOException, InterruptedException {
        try {
            for (CommitRequest<KafkaCommittable> request : requests) {
                commit(request);
            }
        } catch (RuntimeException e) {
            BrokerFaults.blame(job.kafka(), e);
            throw e;
        }
    }

    /** Only logs a failure, for the reason that {@link PooledWriter#close} gives. */
    @Override
    public void close() {
        Utils.closeQuietly(committer, "the committer");
    }

    private void commit(CommitRequest<KafkaCommittable> request) throws IOException, InterruptedException {
        KafkaCommittable transaction = request.getCommittable();
        // The writer, which is in the same chain, hands its producer on with each transaction.
        boolean restored = transaction.getProducer().isEmpty();
        if (restored) {
            Transactions.abortLaterTurn(
                    job, transaction.getTransactionalId(), transaction.getProducerId(), transaction.getEpoch());
        }
        committer.commit(List.of(new StrictRequest<>(request, restored)));
    }

    private record StrictRequest<T>(CommitRequest<T> request, boolean restored) implements CommitRequest<T> {
        @Override
        public void signalFailedWithKnownReason(Throwable failure) {
            signalFailedWithUnknownReason(failure);
        }

        @Override
        public void signalFailedWithUnknownReason(Throwable failure) {
            // Flink goes on after a known reason, and fails the task after an unknown one.
            if (restored) {
                request.signalFailedWithKnownReason(failure);
            } else {
                request.signalFailedWithUnknownReason(failure);
            }
        }

        /**
         * Fails instead, since the producer has already tried for {@code max.block.ms}. The restart commits it again.
         */
        @Override
        public void retryLater() {
            throw new TimeoutException("A commit got no answer within max.block.ms.");
        }

        @Override
        public void updateAndRetryLater(T committable) {
            retryLater();
        }

        @Override
        public T getCommittable() {
            return request.getCommittable();
        }

        @Override
        public int getNumberOfRetries() {
            return request.getNumberOfRetries();
        }

        @Override
        public void signalAlreadyCommitted() {
            request.signalAlreadyCommitted();
        }
    }
}
