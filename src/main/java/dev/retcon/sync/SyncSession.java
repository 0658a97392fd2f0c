package dev.retcon.sync;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.SyncReport;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The work of a sync over one connection. A new session starts after each failure. */
final class SyncSession {
    /** A quiet table gets a round this often, so that its bookmark never grows older than the topic's tombstones. */
    private static final Duration IDLE = Duration.ofSeconds(10);

    private final SyncPlan plan;
    private final Target target;
    private final Target.Store store;
    private final SyncListener listener;
    private final SyncReport report;
    private final Map<List<SyncTable>, Seen> seen = new HashMap<>();
    private final Map<List<SyncTable>, List<SyncTable>> withAudits = new HashMap<>();

    /** A table's last round. One that met an obstacle is not tried again until the ends of its topics have moved. */
    private record Seen(List<Optional<Cursor>> ends, Instant at, Optional<String> obstacle) {
        boolean holds(List<Optional<Cursor>> now) {
            return ends.equals(now) && (obstacle.isPresent() || Instant.now().isBefore(at.plus(IDLE)));
        }
    }

    SyncSession(SyncPlan plan, Target target, Target.Store store, SyncListener listener, SyncReport report) {
        this.plan = plan;
        this.target = target;
        this.store = store;
        this.listener = listener;
        this.report = report;
    }

    void upkeep() {
        store.upkeep();
    }

    /**
     * Runs a round for each table that needs one, and returns why some could not be copied.
     *
     * @param job with the broker that the tap is connected to
     */
    List<String> catchUp(Job job, TopicTap tap, boolean whole) {
        List<String> obstacles = new ArrayList<>();
        for (List<SyncTable> planned : plan.tables()) {
            List<SyncTable> tables = withAudits.computeIfAbsent(planned, this::withAudit);
            List<Optional<Cursor>> ends =
                    tables.stream().map(table -> tap.end(table.topic())).toList();
            Seen last = seen.get(tables);
            if (last == null || !last.holds(ends)) {
                Optional<String> obstacle = attempt(new Round(job, target, store, tap, listener), tables, whole);
                last = new Seen(ends, Instant.now(), obstacle);
                seen.put(tables, last);
            }
            last.obstacle().ifPresent(obstacles::add);
            for (int i = 0; i < tables.size() && last.obstacle().isEmpty(); i++) {
                String topic = tables.get(i).topic();
                ends.get(i).ifPresent(end -> report.reached(tap, topic, end));
            }
        }
        store.upkeep();
        return obstacles;
    }

    /** An audit table that exists is kept without being asked for, since a gap in it could never be filled. */
    private List<SyncTable> withAudit(List<SyncTable> tables) {
        Optional<SyncTable> audit =
                SyncTable.auditOf(tables.get(0).table()).filter(table -> plan.wantsAudit() || store.keeps(table));
        return Stream.concat(tables.stream(), audit.stream()).toList();
    }

    /** Returns the obstacle that it has met, if any. */
    private static Optional<String> attempt(Round round, List<SyncTable> tables, boolean whole) {
        try {
            round.run(tables, whole);
            return Optional.empty();
        } catch (NotReady e) {
            return Optional.ofNullable(e.getMessage());
        }
    }
}
