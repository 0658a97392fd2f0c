package dev.retcon.sync;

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

/** The work of a sync for as long as one connection lasts, and with it the claim to its tables. */
final class SyncSession {
    /** Without news, a round only moves the time of the bookmarks, and finds out whether the database is still there. */
    private static final Duration IDLE = Duration.ofSeconds(10);

    private final SyncPlan plan;
    private final Database database;
    private final Catalog catalog;
    private final SyncListener listener;
    private final Map<List<SqlTable>, Seen> seen = new HashMap<>();

    /** The last round of a table: the ends of its topics before it, and why it failed, which holds until they move. */
    private record Seen(List<Optional<Cursor>> ends, Instant at, Optional<String> obstacle) {
        boolean holds(List<Optional<Cursor>> now) {
            return ends.equals(now) && (obstacle.isPresent() || Instant.now().isBefore(at.plus(IDLE)));
        }
    }

    SyncSession(SyncPlan plan, Database database, SyncListener listener) {
        this.plan = plan;
        this.database = database;
        this.listener = listener;
        catalog = new Catalog(database, plan.schema(), plan.job().name(), listener::notice);
    }

    /** Returns a table that another sync has, if there is one. */
    Optional<SqlTable> claim() throws SQLException {
        for (List<SqlTable> tables : plan.tables()) {
            for (SqlTable table : tables) {
                if (!catalog.claim(table)) {
                    return Optional.of(table);
                }
            }
        }
        return Optional.empty();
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
        }
        return obstacles;
    }

    /** Fails if the connection, and with it the claim, is gone. */
    void ping() throws SQLException {
        database.run("SELECT 1");
        database.rollback();
    }

    private Optional<String> round(List<SqlTable> tables, TopicTap tap, boolean whole)
            throws SQLException, IOException {
        try {
            new Round(database, catalog, tap, listener).run(tables, whole);
            return Optional.empty();
        } catch (NotReady e) {
            database.rollback();
            return Optional.ofNullable(e.getMessage());
        }
    }
}
