package dev.retcon.kafka.client;

import dev.retcon.config.Job;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;

/** A job's transactions: how they are named, and what the broker knows of them. */
public final class Transactions {
    /** The connector names a transaction {@code PREFIX-SUBTASK-CHECKPOINT}. */
    private static final String OF_SINK = "-\\d+-(\\d+)";

    private Transactions() {}

    /** The id of a writer beside the sink, or with {@code 0-1} that of the sink's first transaction. */
    static String id(Job job, String writer) {
        return job.transactionalIdPrefix() + "-" + writer;
    }

    /** The checkpoint that commits one of the sink's transactions. */
    public static long checkpointOf(String id) {
        return Long.parseLong(id.replaceFirst(".*" + OF_SINK + "$", "$1"));
    }

    /** A running job takes new ids at every checkpoint, also when it has nothing to write. */
    public static Set<String> ids(Job job) {
        return list(job, new ListTransactionsOptions());
    }

    public static Set<String> open(Job job) {
        return list(job, new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING)));
    }

    public static void abortOpen(Job job) {
        Set<String> open = open(job);
        try (Admin admin = Clients.admin(job.kafka())) {
            Answers.await(admin.fenceProducers(open).all());
        }
    }

    private static Set<String> list(Job job, ListTransactionsOptions options) {
        Pattern own = Pattern.compile(Pattern.quote(job.transactionalIdPrefix()) + OF_SINK + "|"
                + Pattern.quote(id(job, DirectWriter.REPAIR)));
        try (Admin admin = Clients.admin(job.kafka())) {
            return Answers.await(admin.listTransactions(options).all()).stream()
                    .map(TransactionListing::transactionalId)
                    .filter(own.asMatchPredicate())
                    .collect(Collectors.toSet());
        }
    }
}
