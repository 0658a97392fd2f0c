package dev.retcon.sync.postgres;

import static dev.retcon.sync.postgres.SqlTable.list;
import static dev.retcon.sync.postgres.SqlTable.same;

import dev.retcon.config.OwnColumn;
import dev.retcon.sync.Synced;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A temporary table of records on their way into a {@link SqlTable}, which ends with the transaction. Its columns are
 * all text, because an old record may not fit a column that was retyped since. Only each row's last record is cast.
 */
final class SqlStage {
    private final Database database;
    private final SqlTable table;
    private final String name;
    private final boolean whole;

    /** @param whole whether it is to hold the whole topic, so that a row which it lacks is gone */
    SqlStage(Database database, SqlTable table, boolean whole) throws SQLException {
        this.database = database;
        this.table = table;
        this.whole = whole;
        name = "pg_temp.staged_" + table.wanted().role().name().toLowerCase(Locale.ROOT);
        database.run("CREATE TEMPORARY TABLE %s (arrival bigint, effect text, %s, undeclared text) ON COMMIT DROP"
                .formatted(name, list(table.columns(), column -> column.staged() + " text")));
    }

    OutputStream open() throws SQLException {
        return database.copyInto(name);
    }

    /** Stages the current row of each key in this stage, taking it from the history table. Call {@link #merge} first. */
    SqlStage pick(SqlTable current) throws SQLException {
        SqlStage picked = new SqlStage(database, current, whole);
        Set<String> present = Set.copyOf(
                database.texts("SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass", table.quoted()));
        String values = list(
                current.columns(),
                column -> column.identifies()
                        ? "s." + column.staged()
                        : present.contains(column.name()) ? "t." + column.quoted() + "::text" : "NULL");
        database.run("""
                INSERT INTO %s SELECT 0, CASE WHEN t.ctid IS NULL THEN 'REMOVE' ELSE 'PUT' END, %s
                FROM (SELECT DISTINCT %s FROM %s) s LEFT JOIN %s t ON %s AND %s""".formatted(
                        picked.name,
                        values,
                        list(table.key(), SqlColumn::staged),
                        name,
                        table.quoted(),
                        same(table.key()),
                        table.isOpen()));
        picked.analyze();
        return picked;
    }

    /** Keeps the last record of each row. An audit table gets each row only once. */
    void compact() throws SQLException {
        analyze();
        if (table.wanted().isAudit()) {
            return;
        }
        database.run("""
                DELETE FROM %1$s WHERE ctid IN (
                    SELECT place FROM (
                        SELECT ctid AS place, row_number() OVER (PARTITION BY %2$s ORDER BY arrival DESC) AS age FROM %1$s
                    ) records WHERE age > 1)""".formatted(name, list(table.identity(), column -> column.staged() + " COLLATE \"C\"")));
    }

    /** Some of the columns that its rows have values in, and the job file does not declare. */
    List<String> undeclared() throws SQLException {
        return database.texts("SELECT DISTINCT undeclared FROM " + name + " WHERE undeclared IS NOT NULL LIMIT 10");
    }

    boolean hasTooLarge() throws SQLException {
        List<SqlColumn> rare =
                table.columns().stream().filter(SqlColumn::isTooLarge).toList();
        return database.finds("SELECT 1 FROM " + name + " WHERE " + list(rare, SqlColumn::staged) + " IS NOT NULL");
    }

    /** Writes only what differs. Rows are updated in place, so users' triggers and foreign keys see what happened. */
    Synced merge(List<SqlColumn> columns) throws SQLException {
        String insert = insert(columns);
        if (!database.finds("SELECT 1 FROM " + table.quoted())) {
            return new Synced(table.toString(), database.run(insert), 0);
        }
        String delete = whole
                ? "DELETE FROM %s t WHERE NOT EXISTS (SELECT FROM %s s WHERE s.effect = 'PUT' AND %s)"
                : "DELETE FROM %s t USING %s s WHERE s.effect = 'REMOVE' AND %s";
        long deleted = database.run(delete.formatted(table.quoted(), name, same(table.identity())));
        String now = list(columns, column -> "excluded." + column.quoted());
        long written = database.run(insert
                + " ON CONFLICT (%s) DO UPDATE SET (%s) = ROW(%s) WHERE ROW(%s)::text <> ROW(%s)::text"
                        .formatted(
                                list(table.identity(), SqlColumn::quoted),
                                list(columns, SqlColumn::quoted),
                                now,
                                list(columns, column -> "t." + column.quoted()),
                                now));
        return new Synced(table.toString(), written, deleted);
    }

    /** Adds to an audit table, after ending and removing its rows as the other entries say. */
    Synced append(List<SqlColumn> columns) throws SQLException {
        SqlColumn from = table.own(OwnColumn.VALID_FROM).orElseThrow();
        SqlColumn to = table.column(table.wanted().knownTo());
        String end = "UPDATE %s t SET %s = %s FROM %s s WHERE t.%2$s IS NULL AND "
                .formatted(table.quoted(), to.quoted(), to.cast(), name);
        long written = database.run(end + "s.effect = 'END' AND " + same(table.key()) + " AND " + same(List.of(from)));
        if (database.finds("SELECT 1 FROM " + name + " WHERE effect = 'END_ALL'")) {
            written += database.run(end + "s.effect = 'END_ALL'");
        }
        long deleted = database.run("""
                DELETE FROM %s t USING %s s
                WHERE s.effect = 'FORGET' AND %s AND t.%s < %s AND coalesce(t.%s < %s, true)""".formatted(
                        table.quoted(), name, same(table.key()), to.quoted(), to.cast(), from.quoted(), from.cast()));
        return new Synced(table.toString(), written + database.run(insert(columns)), deleted);
    }

    /** Whether, after the merge, a version is still open or valid when the next of its key starts. */
    boolean leavesOverlap() throws SQLException {
        Optional<SqlColumn> from = table.own(OwnColumn.VALID_FROM);
        if (from.isEmpty()) {
            return false;
        }
        String start = "t." + from.get().quoted();
        String next = "lead(%s) OVER (PARTITION BY %s ORDER BY %1$s)"
                .formatted(start, list(table.key(), column -> "t." + column.quoted()));
        String end = table.own(OwnColumn.VALID_TO)
                .map(column -> "t." + column.quoted())
                .orElse(start);
        return database.finds("SELECT 1 FROM (SELECT %s AS open, %s AS until, %s AS next FROM %s) versions"
                        .formatted(table.isOpen(), end, next, whole ? table.quoted() + " t" : touched(from.get()))
                + " WHERE until > next OR (open AND next IS NOT NULL)");
    }

    private String insert(List<SqlColumn> columns) {
        return "INSERT INTO %s AS t (%s) SELECT %s FROM %s s WHERE s.effect = 'PUT'"
                .formatted(table.quoted(), list(columns, SqlColumn::quoted), list(columns, SqlColumn::cast), name);
    }

    /** The versions of each staged key, from the one before its first staged version on. */
    private String touched(SqlColumn from) {
        return """
                (SELECT %1$s, min(%2$s) AS first FROM %3$s s GROUP BY %1$s) s, LATERAL (
                    SELECT * FROM %4$s t WHERE %5$s AND t.%6$s >= coalesce(
                        (SELECT max(t.%6$s) FROM %4$s t WHERE %5$s AND t.%6$s < s.first), s.first)
                    OFFSET 0) t""".formatted(
                        list(table.key(), SqlColumn::staged),
                        from.cast(),
                        name,
                        table.quoted(),
                        same(table.key()),
                        from.quoted());
    }

    /** Autovacuum cannot see a temporary table, so without this the planner would have no statistics. */
    private void analyze() throws SQLException {
        database.run("ANALYZE " + name + " (effect, " + list(table.identity(), SqlColumn::staged) + ")");
    }
}
