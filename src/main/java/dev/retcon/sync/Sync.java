package dev.retcon.sync;

import dev.retcon.engine.model.Refusal;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.kafka.client.SyncReport;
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
import java.util.UUID;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Copies the outputs to the database, once or until it is stopped, and tries again after failures that may be temporary. */
public final class Sync {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration AFTER_OBSTACLE = Duration.ofSeconds(5);
    private static final Duration PATIENCE_ONCE = Duration.ofMinutes(1);

    private final SyncPlan plan;
    private final DatabaseUrl url;
    private final StopSignal stop;
    private final SyncListener listener;
    private final SyncReport report;
    private final boolean once;
    private final UUID writer = UUID.randomUUID();
    private boolean whole;
    private boolean hasClaimed;
    private Duration pause = POLL;
    private @Nullable Instant failingSince;
    private Claim.@Nullable Taken lastTaken;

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
        report = new SyncReport(plan.job(), url + "/" + plan.schema(), listener::notice);
    }

    /** Returns true when a single sync has caught up, and false when the sync was stopped. */
    public boolean run() {
        do {
            try (Database database = new Database(url);
                    SyncSession session = new SyncSession(plan, database, writer, listener, report)) {
                session.keepClaim();
                hasClaimed = true;
                return work(session);
            } catch (Claim.Taken e) {
                awaitOrRefuse(e);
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

    /**
     * A sync that is starting is refused once the other proves to be alive. One that has had the tables waits for them,
     * because after a lost connection the lock is most likely held by its own last transaction.
     */
    private void awaitOrRefuse(Claim.Taken taken) {
        boolean isAlive = taken.isByALiveSync(lastTaken);
        lastTaken = taken;
        String place = taken.table() + " in " + url;
        if (!isAlive) {
            listener.notice("Another `retcon sync` has claimed " + place + ". Waiting to see whether it still runs.");
            return;
        }
        String finding = "Another `retcon sync` is writing to " + place + ".";
        if (!hasClaimed || (once && failingSince == null) || isOutOfPatience()) {
            throw new Refusal(finding + " Stop it, or name another --schema.");
        }
        listener.notice(finding + " Waiting for it to end.");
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

    /**
     * A client that stays connected to the embedded broker would keep {@code run} from starting or ending. So this watches
     * the sizes of the broker's log files, and connects only when they have changed.
     */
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
            session.keepClaim();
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

    /** Returns if the sync should try again. With {@code --once}, a first failed connection most likely means a wrong URL. */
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

    /** The driver wraps an error during COPY in an IOException. */
    private static SQLException sqlError(Exception failure) {
        SQLException error = ExceptionUtils.throwableOfType(failure, SQLException.class);
        if (error == null) {
            throw new IllegalStateException(failure);
        }
        return error;
    }
}
