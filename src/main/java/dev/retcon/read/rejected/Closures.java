package dev.retcon.read.rejected;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Undo;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.job.progress.TakenRejections;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.inputs.RejectedRecord;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.erase.ErasedRecords;
import dev.retcon.mend.erase.ErasedRejections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells what has closed a rejection. What its user may not read closes nothing. */
final class Closures {
    private final Job job;
    private final List<Undo> undos;
    private final @Nullable TakenRejections taken;
    private final @Nullable ErasedRecords erasedRecords;
    private final @Nullable ErasedRejections erased;

    /** What can close a rejection. */
    enum Closure {
        ERASE,
        UNDO,
        REBUILD
    }

    Closures(Job job, OrderHistory orders, @Nullable Commits commits) {
        this.job = job;
        undos = orders.undos();
        taken = commits == null ? null : new TakenRejections(job, commits);
        erasedRecords =
                commits == null || orders.all(Erase.class).isEmpty() ? null : ErasedRecords.of(job, commits, orders);
        erased = erasedRecords == null ? null : new ErasedRejections(erasedRecords);
    }

    static Closures read(Job job) {
        OrderHistory orders = BrokerFaults.ifAllowed(() -> OrderLog.read(job)).orElse(OrderHistory.EMPTY);
        // Without the commits topic nothing could be hidden, so a job with erases needs the right to it.
        return new Closures(
                job,
                orders,
                orders.all(Erase.class).isEmpty()
                        ? BrokerFaults.ifAllowed(() -> Commits.readStable(job)).orElse(null)
                        : Commits.readStable(job));
    }

    /** Lets the input's own records decide whose a rejection is. That may take a read of the inputs. */
    void consultInputs(Consumer<Consumer<RejectedRecord>> rejections) {
        if (erased != null) {
            rejections.accept(rejection -> erased.expect(rejection.record()));
            BrokerFaults.ifAllowed(() -> erased.withInputs(new BrokerInputs(job)));
        }
    }

    /** Null if it is open. */
    @Nullable
    Closure of(RejectedRecord rejection) {
        InputRecord record = rejection.record();
        if (rejection.isPurged() || (erased != null && erased.covers(record))) {
            return Closure.ERASE;
        }
        if (undos.stream().anyMatch(undo -> covers(undo, rejection))) {
            return Closure.UNDO;
        }
        return taken != null && taken.has(record.partition(), record.offset()) ? Closure.REBUILD : null;
    }

    boolean erasesAnyOf(InputRecord input) {
        return erasedRecords != null && !erasedRecords.judge(input).erased().isEmpty();
    }

    private boolean covers(Undo undo, RejectedRecord rejection) {
        return (undo.table() == null || undo.table().equals(rejection.table()))
                && undo.spans().stream().anyMatch(rejection::isIn)
                && (undo.onlyKey() == null || keysOf(rejection).equals(Set.of(undo.onlyKey())));
    }

    /** None where they cannot be read, so that the rejection stays open. */
    private Set<String> keysOf(RejectedRecord rejection) {
        InputRecord input = rejection.asInput();
        try {
            return job.tables().stream()
                    .filter(table -> table.name().equals(rejection.table()))
                    .flatMap(table -> new TopicDecoder(table, input.topic()).decode(input).rejections().stream())
                    .flatMap(again -> again.entities().stream())
                    .map(Key::json)
                    .collect(Collectors.toSet());
        } catch (RegistryDown | Refusal unreadable) {
            return Set.of();
        }
    }
}
