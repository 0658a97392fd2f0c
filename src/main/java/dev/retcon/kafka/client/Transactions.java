package dev.retcon.kafka.client;

import dev.retcon.config.Job;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;

/**
 * A job's transactions: how they are named, and what the broker knows of them.
 *
 * <p>Each subtask of the sink takes turns with a few ids, {@code PREFIX--sink-SUBTASK-NUMBER}, and each turn has a
 * higher epoch. State format 1 has an id for each checkpoint, {@code PREFIX-SUBTASK-CHECKPOINT}.
 */
public final class Transactions {
    private static final String NUMBERS = "-\\d+-\\d+";

    private Transactions() {}

    /** The connector aborts all that starts with this, so it must start no id of another writer or another job. */
    public static String sinkPrefix(Job job) {
        return id(job, "-sink");
    }

    /** The id of a writer beside the sink. */
    static String id(Job job, String writer) {
        return job.transactionalIdPrefix() + "-" + writer;
    }

    /** Tells each use of an id apart. A running job takes a new turn at every checkpoint, also when it is idle. */
    public static Set<String> turns(Job job) {
        try (Admin admin = Clients.admin(job.kafka())) {
            Set<String> ids =
                    list(admin, new ListTransactionsOptions(), ofSink(job).or(ofRepair(job)));
            var answers = admin.describeTransactions(ids);
            return ids.stream()
                    .flatMap(id -> Answers.awaitUnless(TransactionalIdNotFoundException.class, answers.description(id))
                            .map(turn -> id + "/" + turn.producerId() + "/" + turn.producerEpoch())
                            .stream())
                    .collect(Collectors.toSet());
        }
    }

    public static Set<String> open(Job job) {
        return open(job, ofSink(job).or(ofRepair(job)).or(ofFormat1(job)));
    }

    public static void abortOpen(Job job) {
        abort(job, open(job));
    }

    /** Aborts what a job of state format 1 has left open, but for that which the restored checkpoint commits. */
    public static void abortFormat1After(Job job, long checkpoint) {
        abort(job, open(job, ofFormat1(job).and(id -> Long.parseLong(id.replaceFirst(".*-", "")) > checkpoint)));
    }

    /** Aborts the transaction that is open under this id, unless it is this very turn. */
    public static void abortLaterTurn(Job job, String id, long producerId, int epoch) {
        try (Admin admin = Clients.admin(job.kafka())) {
            Predicate<TransactionDescription> later = turn -> turn.state() == TransactionState.ONGOING
                    && (turn.producerId() != producerId || turn.producerEpoch() != epoch);
            Answers.awaitUnless(
                            TransactionalIdNotFoundException.class,
                            admin.describeTransactions(List.of(id)).description(id))
                    .filter(later)
                    .ifPresent(turn -> abort(job, List.of(id)));
        }
    }

    private static void abort(Job job, Collection<String> ids) {
        if (!ids.isEmpty()) {
            try (Admin admin = Clients.admin(job.kafka())) {
                Answers.await(admin.fenceProducers(ids).all());
            }
        }
    }

    private static Set<String> open(Job job, Predicate<String> wanted) {
        try (Admin admin = Clients.admin(job.kafka())) {
            return list(admin, new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING)), wanted);
        }
    }

    private static Set<String> list(Admin admin, ListTransactionsOptions options, Predicate<String> wanted) {
        return Answers.await(admin.listTransactions(options).all()).stream()
                .map(TransactionListing::transactionalId)
                .filter(wanted)
                .collect(Collectors.toSet());
    }

    private static Predicate<String> ofSink(Job job) {
        return Pattern.compile(Pattern.quote(sinkPrefix(job)) + NUMBERS).asMatchPredicate();
    }

    private static Predicate<String> ofFormat1(Job job) {
        return Pattern.compile(Pattern.quote(job.transactionalIdPrefix()) + NUMBERS)
                .asMatchPredicate();
    }

    private static Predicate<String> ofRepair(Job job) {
        return id(job, DirectWriter.REPAIR)::equals;
    }
}
