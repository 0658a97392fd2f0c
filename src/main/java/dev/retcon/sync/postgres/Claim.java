package dev.retcon.sync.postgres;

import dev.retcon.sync.SyncPlan;
import dev.retcon.sync.Taken;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other syncs away from the tables of a plan. Every transaction of a sync begins and commits here.
 *
 * <p>A pooler may run each transaction in another server session, so the claim cannot be a session lock. It has two parts
 * instead. During a transaction, an advisory lock on each table excludes other writers. Between transactions, a lease does:
 * each commit notes this writer and the time in {@code _retcon_sync}. The lease of a sync that was killed runs out.
 */
final class Claim implements AutoCloseable {
    private static final Duration LEASE = Duration.ofSeconds(10);
    private static final Duration RENEWAL = Duration.ofSeconds(2);
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    private final Database database;
    private final Catalog catalog;
    private final SyncPlan plan;
    private final String schema;
    private final UUID writer;
    private @Nullable Instant renewedAt;

    Claim(Database database, Catalog catalog, SyncPlan plan, String schema, UUID writer) {
        this.database = database;
        this.catalog = catalog;
        this.plan = plan;
        this.schema = schema;
        this.writer = writer;
    }

    /** Takes or renews the lease, unless that was done a moment ago. */
    void keep() throws SQLException {
        if (renewedAt == null
                || Duration.between(renewedAt, Instant.now()).abs().compareTo(RENEWAL) >= 0) {
            begin();
            commit();
        }
    }

    /** Begins a transaction in which no other sync can write the tables, or throws {@link Taken}. */
    void begin() throws SQLException {
        database.begin();
        for (SqlTable table : tables()) {
            lock(table);
        }
        catalog.setUp();
        List<Taken> leases = database.query(
                row -> new Taken(
                        schema + "." + row.getString(1), row.getTimestamp(2).toInstant()),
                "SELECT name, claimed_at FROM " + catalog.ownTable() + " WHERE name = ANY (?) AND claimed_by <> ?"
                        + " AND claimed_at > clock_timestamp() - ?::interval ORDER BY name",
                names(),
                writer,
                LEASE.toString());
        if (!leases.isEmpty()) {
            throw leases.get(0);
        }
    }

    void commit() throws SQLException {
        database.run(
                "UPDATE " + catalog.ownTable() + " SET claimed_by = ?, claimed_at = clock_timestamp()"
                        + " WHERE name = ANY (?) AND job = ?",
                writer,
                names(),
                plan.job().name());
        database.commit();
        renewedAt = Instant.now();
    }

    /** Rolls back what is unfinished and ends the lease, so that the next sync need not wait. */
    @Override
    public void close() {
        if (renewedAt == null) {
            return;
        }
        try {
            database.rollback();
            database.begin();
            database.run("UPDATE " + catalog.ownTable() + " SET claimed_by = NULL WHERE claimed_by = ?", writer);
            database.commit();
        } catch (SQLException ignored) {
            // The lease then runs out by itself.
        }
    }

    /** Release 0.2.0 holds a session lock on the same number, so the two releases exclude each other too. */
    private void lock(SqlTable table) throws SQLException {
        try {
            database.run("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", "retcon " + table.quoted());
        } catch (SQLException e) {
            if (LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
                throw new Taken(table.toString(), null);
            }
            throw e;
        }
    }

    /** Sorted, so that two syncs cannot deadlock over their locks. The claim to a history covers its audit table. */
    private List<SqlTable> tables() {
        return plan.tables().stream()
                .flatMap(List::stream)
                .map(table -> SqlTable.of(schema, table))
                .sorted(Comparator.comparing(SqlTable::name))
                .toList();
    }

    private String[] names() {
        return tables().stream().map(SqlTable::name).toArray(String[]::new);
    }
}
