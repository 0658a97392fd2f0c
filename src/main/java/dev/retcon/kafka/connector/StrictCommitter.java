package dev.retcon.kafka.connector;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.api.connector.sink2.Committer;

/**
 * Changes what a failed commit means. The connector only logs a transaction that timed out or was fenced, and goes on
 * without its rows; here it fails the task. A transaction from restored state may fail for any reason: it may have
 * been committed so long ago that the broker has forgotten it (FLINK-39072), and the marks tell whether it was.
 */
final class StrictCommitter<T> implements Committer<T> {
    private final Committer<T> committer;
    private final Predicate<T> restored;

    StrictCommitter(Committer<T> committer, Predicate<T> restored) {
        this.committer = committer;
        this.restored = restored;
    }

    @Override
    public void commit(Collection<CommitRequest<T>> requests) throws IOException, InterruptedException {
        for (CommitRequest<T> request : requests) {
            committer.commit(List.of(new StrictRequest<>(request, restored.test(request.getCommittable()))));
        }
    }

    @Override
    public void close() throws Exception {
        committer.close();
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

        @Override
        public T getCommittable() {
            return request.getCommittable();
        }

        @Override
        public int getNumberOfRetries() {
            return request.getNumberOfRetries();
        }

        @Override
        public void retryLater() {
            request.retryLater();
        }

        @Override
        public void updateAndRetryLater(T committable) {
            request.updateAndRetryLater(committable);
        }

        @Override
        public void signalAlreadyCommitted() {
            request.signalAlreadyCommitted();
        }
    }
}
