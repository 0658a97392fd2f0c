package dev.retcon.kafka.client;

import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.InterruptException;

/** Waits for the admin client's answers, and fails as consumers and producers do: with Kafka's own exceptions. */
final class Answers {
    private Answers() {}

    static <T> T await(KafkaFuture<T> answer) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
        }
    }

    /** Empty if the broker answers with the given error. */
    static <T> Optional<T> awaitUnless(Class<? extends KafkaException> expected, KafkaFuture<T> answer) {
        try {
            return Optional.ofNullable(await(answer));
        } catch (KafkaException e) {
            if (expected.isInstance(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
