package dev.retcon.sync;

import dev.retcon.kafka.client.SyncReport;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The work of a sync over one connection. A new session starts after each failure. */
final class SyncSession implements AutoCloseable {
    /** A quiet table gets a round this often, so that its bookmark never grows older than the topic's tombstones. */
    private static final Duration IDLE = Duration.ofSeconds(10);

    private final SyncPlan plan;
    private final Database database;
    private final Catalog catalog;
    private final Claim claim;
    private final SyncListener listener;
    private final SyncReport report;
    private final Map<List<SqlTable>, Seen> seen = new HashMap<>();

    /** A table's last round. One that met an obstacle is not tried again until the ends of its topics have moved. */
    private record Seen(List<Optional<Cursor>> ends, Instant at, Optional<String> obstacle) {
        boolean holds(List<Optional<Cursor>> now) {
            return ends.equals(now) && (obstacle.isPresent() || Instant.now().isBefore(at.plus(IDLE)));
        }
    }

    SyncSession(SyncPlan plan, Database database, UUID writer, SyncListener listener, SyncReport report) {
        this.plan = plan;
        this.database = database;
        this.listener = listener;
        this.report = report;
        catalog = new Catalog(database, plan.schema(), plan.job().name(), listener::notice);
        claim = new Claim(database, catalog, plan, writer);
    }

    /** Takes or renews the claim to the tables. It throws {@link Claim.Taken} if another sync has one of them. */
    void keepClaim() throws SQLException {
        claim.keep();
    }

    /** Runs a round for each table that needs one, and returns why some could not be copied. */
    List<String> catchUp(TopicTap tap, boolean whole) throws SQLException, IOException {
        List<String> obstacles = new ArrayList<>();
        for (List<SqlTable> tables : plan.tables()) {
            List<Optional<Cursor>> ends = tables.stream()
                    .map(table -> tap.end(table.source().topic()))
                    .toList();
            Seen last = seen.get(tables);
            if (last == null || !last.holds(ends)) {
                Optional<String> obstacle = round(tables, tap, whole);
                last = new Seen(ends, Instant.now(), obstacle);
                seen.put(tables, last);
            }
            last.obstacle().ifPresent(obstacles::add);
            for (int i = 0; i < tables.size() && last.obstacle().isEmpty(); i++) {
                String topic = tables.get(i).source().topic();
                ends.get(i).ifPresent(end -> report.reached(tap, topic, end));
            }
        }
        claim.keep();
        return obstacles;
    }

    @Override
    public void close() {
        claim.close();
    }

    private Optional<String> round(List<SqlTable> tables, TopicTap tap, boolean whole)
            throws SQLException, IOException {
        try {
            new Round(database, catalog, claim, tap, listener).run(tables, whole);
            return Optional.empty();
        } catch (NotReady e) {
            database.rollback();
            return Optional.ofNullable(e.getMessage());
        }
    }
}
