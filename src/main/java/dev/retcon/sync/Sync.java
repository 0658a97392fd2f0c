package dev.retcon.sync;

import dev.retcon.engine.model.Refusal;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.local.Broker;
import dev.retcon.local.StopSignal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Copies the outputs to the database, once or until it is stopped, and tries again after what may pass. */
public final class Sync {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration AFTER_OBSTACLE = Duration.ofSeconds(5);
    private static final Duration PATIENCE_ONCE = Duration.ofMinutes(1);

    private final SyncPlan plan;
    private final DatabaseUrl url;
    private final StopSignal stop;
    private final SyncListener listener;
    private final boolean once;
    private boolean whole;
    private boolean hasClaimed;
    private Duration pause = POLL;
    private @Nullable Instant failingSince;

    /** Thrown by a listener, to give up a round. */
    public static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** @param whole whether to begin by comparing all rows */
    public Sync(SyncPlan plan, DatabaseUrl url, boolean once, boolean whole, StopSignal stop, SyncListener listener) {
        this.plan = plan;
        this.url = url;
        this.once = once;
        this.whole = whole;
        this.stop = stop;
        this.listener = listener;
    }

    /** Tells whether it has caught up. Otherwise it was stopped. */
    public boolean run() {
        do {
            try (Database database = new Database(url)) {
                SyncSession session = new SyncSession(plan, database, listener);
                if (claim(session)) {
                    return work(session);
                }
            } catch (Stopped | InterruptException e) {
                return false;
            } catch (SQLException | IOException | UncheckedIOException e) {
                endure(new DatabaseFault(url, sqlError(e)));
            } catch (RetriableException e) {
                if (once) {
                    throw e;
                }
                listener.notice("The Kafka broker does not answer. Trying again.");
            } catch (RegistryDown e) {
                if (once) {
                    throw e;
                }
                listener.notice("The schema registry does not answer. Trying again.");
            }
        } while (!stop.await(RETRY));
        return false;
    }

    /** After a lost connection, the holder is most likely this process's own last session. */
    private boolean claim(SyncSession session) throws SQLException {
        Optional<SqlTable> taken = session.claim();
        if (taken.isPresent()) {
            String finding = "Another `retcon sync` is writing to " + taken.get() + " in " + url + ".";
            if (!hasClaimed || isOutOfPatience()) {
                throw new Refusal(finding + " Stop it, or name another --schema.");
            }
            listener.notice(finding + " Waiting for it to end.");
            return false;
        }
        hasClaimed = true;
        return true;
    }

    private boolean work(SyncSession session) throws SQLException, IOException {
        if (once) {
            List<String> obstacles = visit(session);
            if (!obstacles.isEmpty()) {
                throw new Refusal(String.join("\n", obstacles));
            }
            return true;
        }
        if (Broker.isEmbedded(plan.job())) {
            followEmbedded(session);
            return false;
        }
        try (TopicTap tap = new TopicTap(plan.job().kafka())) {
            do {
                plan.refresh(listener::notice);
                catchUp(session, tap).forEach(listener::notice);
            } while (!stop.await(pause));
        }
        return false;
    }

    /** To stay on the embedded broker would keep {@code run} from starting or from ending, so it comes only for news. */
    private void followEmbedded(SyncSession session) throws SQLException, IOException {
        Map<String, Long> copied = null;
        while (true) {
            Map<String, Long> logs = Broker.logSizes(plan.job(), plan.topics());
            // The pause also lets the broker publish what it has just written.
            if (stop.await(pause)) {
                return;
            }
            if (plan.refresh(listener::notice) || !logs.equals(copied)) {
                visit(session).forEach(listener::notice);
                copied = logs;
            }
            session.ping();
        }
    }

    private List<String> visit(SyncSession session) throws SQLException, IOException {
        if (Broker.isUnused(plan.job())) {
            return List.of(Broker.nothingYet(plan.job()));
        }
        try (Broker broker = Broker.open(plan.job(), listener::notice);
                TopicTap tap = new TopicTap(broker.job().kafka())) {
            return catchUp(session, tap);
        }
    }

    private List<String> catchUp(SyncSession session, TopicTap tap) throws SQLException, IOException {
        List<String> obstacles = session.catchUp(tap, whole);
        whole &= !obstacles.isEmpty();
        pause = obstacles.isEmpty() ? POLL : AFTER_OBSTACLE;
        if (failingSince != null) {
            listener.notice("PostgreSQL answers again.");
            failingSince = null;
        }
        return obstacles;
    }

    /** A single sync that never got in does not wait, since its URL is most likely wrong. */
    private void endure(DatabaseFault fault) {
        failingSince = Objects.requireNonNullElse(failingSince, Instant.now());
        if (!fault.passes(hasClaimed) || (once && !hasClaimed) || isOutOfPatience()) {
            throw new Refusal(fault.message());
        }
        listener.notice(fault.message() + " Trying again.");
    }

    private boolean isOutOfPatience() {
        return once && failingSince != null && Instant.now().isAfter(failingSince.plus(PATIENCE_ONCE));
    }

    /** The driver wraps what goes wrong in a COPY. */
    private static SQLException sqlError(Exception failure) {
        SQLException error = ExceptionUtils.throwableOfType(failure, SQLException.class);
        if (error == null) {
            throw new IllegalStateException(failure);
        }
        return error;
    }
}
