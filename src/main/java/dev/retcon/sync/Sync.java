package dev.retcon.sync;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.kafka.client.SyncReport;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.local.Broker;
import dev.retcon.local.StopSignal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Copies the outputs to a target, once or until it is stopped, and tries again after failures that may be temporary. */
public final class Sync {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration AFTER_OBSTACLE = Duration.ofSeconds(5);
    private static final Duration PATIENCE_ONCE = Duration.ofMinutes(1);

    private final SyncPlan plan;
    private final Target target;
    private final StopSignal stop;
    private final SyncListener listener;
    private final SyncReport report;
    private final boolean once;

    /** Whether the next round is to compare all rows. It stays set until every table has had such a round. */
    private boolean whole;

    private boolean hasClaimed;
    private Instant nextRound = Instant.MIN;
    private @Nullable Instant failingSince;
    private @Nullable Taken lastTaken;

    /** Thrown by a listener, to give up a round. */
    public static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** @param whole whether to begin by comparing all rows */
    public Sync(SyncPlan plan, Target target, boolean once, boolean whole, StopSignal stop, SyncListener listener) {
        this.plan = plan;
        this.target = target;
        this.once = once;
        this.whole = whole;
        this.stop = stop;
        this.listener = listener;
        report = new SyncReport(plan.job(), target + "/" + target.schema(), listener::notice);
    }

    /** Returns true when a single sync has caught up, and false when the sync was stopped. */
    public boolean run() {
        do {
            try (Target.Store store = target.open(plan, listener)) {
                store.upkeep();
                hasClaimed = true;
                return work(new SyncSession(plan, target, store, listener, report));
            } catch (Taken e) {
                awaitOrRefuse(e);
            } catch (Stopped | InterruptException e) {
                return false;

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
            } catch (RuntimeException e) {
                endure(target.troubleOf(e, hasClaimed).orElseThrow(() -> e));
            }
        } while (!stop.await(RETRY));
        return false;
    }

    /**
     * A sync that is starting is refused once the other proves to be alive. One that has had the tables waits for them,
     * because after a lost connection the lock is most likely held by its own last transaction.
     */
    private void awaitOrRefuse(Taken taken) {
        boolean isAlive = taken.isByALiveSync(lastTaken);
        lastTaken = taken;
        String place = taken.table() + " in " + target;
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

    private boolean work(SyncSession session) {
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
                if (isDue()) {
                    plan.refresh(listener::notice);
                    catchUp(session, plan.job(), tap).forEach(listener::notice);
                }
                session.upkeep();
            } while (!stop.await(POLL));
        }
        return false;
    }

    /**
     * A client that stays connected to the embedded broker would keep {@code run} from starting or ending. So this watches
     * the sizes of the broker's log files, and connects only when they have changed.
     */
    private void followEmbedded(SyncSession session) {
        Map<String, Long> copied = null;
        while (true) {
            Map<String, Long> logs = Broker.logSizes(plan.job(), plan.topics());
            // The pause also lets the broker publish what it has just written.
            if (stop.await(POLL)) {
                return;
            }
            if (isDue() && (plan.refresh(listener::notice) || !logs.equals(copied))) {
                visit(session).forEach(listener::notice);
                copied = logs;
            }
            session.upkeep();
        }
    }

    /** Connects to the broker for one pass over the tables, and returns why some could not be copied. */
    private List<String> visit(SyncSession session) {
        if (Broker.isUnused(plan.job())) {
            return List.of(Broker.nothingYet(plan.job()));
        }
        try (Broker broker = Broker.open(plan.job(), listener::notice);
                TopicTap tap = new TopicTap(broker.job().kafka())) {
            return catchUp(session, broker.job(), tap);
        }
    }

    private List<String> catchUp(SyncSession session, Job job, TopicTap tap) {
        Instant began = Instant.now();
        List<String> obstacles = session.catchUp(job, tap, whole);
        whole &= !obstacles.isEmpty();
        nextRound = ObjectUtils.max(
                began.plus(target.interval()),
                obstacles.isEmpty() ? began : Instant.now().plus(AFTER_OBSTACLE));
        if (failingSince != null) {
            listener.notice(target.kind() + " answers again.");
            failingSince = null;
        }
        return obstacles;
    }

    /** Returns if the sync should try again. With {@code --once}, a first failed connection most likely means a wrong URL. */
    private void endure(Target.Trouble fault) {
        failingSince = Objects.requireNonNullElse(failingSince, Instant.now());
        if (!fault.passes() || (once && !hasClaimed) || isOutOfPatience()) {
            throw new Refusal(fault.message());
        }
        listener.notice(fault.message() + " Trying again.");
    }

    private boolean isOutOfPatience() {
        return once && failingSince != null && Instant.now().isAfter(failingSince.plus(PATIENCE_ONCE));
    }

    private boolean isDue() {
        return !Instant.now().isBefore(nextRound);
    }
}
