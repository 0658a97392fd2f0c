package dev.retcon.sync.postgres;

import dev.retcon.config.OwnColumn;
import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.sync.Bookmark;
import dev.retcon.sync.SyncMessages;
import dev.retcon.sync.SyncTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes and alters the tables of one schema. Its own table, {@code _retcon_sync}, has a row for each table that it has
 * made. The row refers to the table by {@code regclass}: that survives a dump and a restore, but does not match another
 * table that someone later creates under the same name.
 */
final class Catalog {
    private static final String OWN = "_retcon_sync";
    private static final String COMMENT_OF_FORMAT_2 =
            "The tables that retcon sync has made, and how far each has read its topic.";

    /** Release 0.2.0 knows neither leases nor audit tables, and leaves a schema alone unless it finds its own comment. */
    private static final String COMMENT = COMMENT_OF_FORMAT_2 + " Format 3.";

    private final Database database;
    private final String schema;
    private final String own;
    private final String job;
    private final Consumer<String> notices;

    /** A row of {@code _retcon_sync}. */
    private record Made(
            String job,
            String key,
            List<String> columns,
            @Nullable Bookmark bookmark) {}

    Catalog(Database database, String schema, String job, Consumer<String> notices) {
        this.database = database;
        this.schema = schema;
        this.own = SqlText.quoted(schema) + "." + OWN;
        this.job = job;
        this.notices = notices;
    }

    /** The quoted name of {@code _retcon_sync}. */
    String ownTable() {
        return own;
    }

    /**
     * Adds the columns that a table lacks, and returns its bookmark. The caller commits at once, so that the lock for the
     * new columns does not block queries during a long read.
     *
     * @return empty if the table has to be compared with its whole topic
     */
    Optional<Bookmark> widen(SqlTable table) throws SQLException {
        if (!has(table)) {
            return Optional.empty();
        }
        Made made = made(table);
        Map<String, String> types = types(table);
        List<SqlColumn> missing = usual(table).stream()
                .filter(column -> !types.containsKey(column.name()))
                .toList();
        for (SqlColumn column : missing) {
            add(table, column);
        }
        boolean goesOn =
                table.wanted().isAudit() || (missing.isEmpty() && edits(table).isEmpty());
        return goesOn ? Optional.ofNullable(made.bookmark()) : Optional.empty();
    }

    boolean has(SqlTable table) throws SQLException {
        return exists(table.quoted());
    }

    boolean hasMade(SqlTable table) throws SQLException {
        return database.finds(
                "SELECT 1 FROM " + own + " WHERE name = ? AND relation = to_regclass(?)", table.name(), table.quoted());
    }

    void create(SqlTable table) throws SQLException {
        database.run(
                "CREATE TABLE " + table.quoted() + " (" + SqlTable.list(usual(table), SqlColumn::definition) + ")");
        database.run("DELETE FROM " + own + " WHERE name = ?", table.name());
        database.run(
                "INSERT INTO " + own + " VALUES (?, ?::regclass, ?, ?, ?)",
                table.name(),
                table.quoted(),
                job,
                keyOf(table, SqlColumn::definition),
                names(usual(table)));
        tellOfName("table", table.wanted().name(), table.name());
        usual(table).forEach(column -> tellOfName("column", column.field(), column.name()));
    }

    /** It is quicker to index a table once it has its rows. So a new one gets both in the transaction that makes it. */
    void index(SqlTable table) throws SQLException {
        database.run("ALTER TABLE " + table.quoted() + " ADD PRIMARY KEY (" + keyOf(table, SqlColumn::quoted) + ")");
        Optional<SqlColumn> end = table.own(OwnColumn.VALID_TO);
        if (end.isPresent() && !table.wanted().isAudit()) {
            // With the primary key alone, a look-up at a point in time would fetch every earlier version.
            List<SqlColumn> indexed = new ArrayList<>(table.identity());
            indexed.add(indexed.size() - 1, end.get());
            database.run("CREATE INDEX ON " + table.quoted() + " (" + SqlTable.list(indexed, SqlColumn::quoted) + ")");
        }
    }

    /** The clauses that drop and retype columns. They lose values, so they must commit together with the new values. */
    List<String> edits(SqlTable table) throws SQLException {
        if (table.wanted().isAudit()) {
            return List.of();
        }
        Map<String, String> types = types(table);
        List<String> edits = new ArrayList<>();
        List<String> wanted = table.columns().stream().map(SqlColumn::name).toList();
        made(table).columns().stream()
                .filter(name -> types.containsKey(name) && !wanted.contains(name))
                .forEach(name -> edits.add("DROP COLUMN " + SqlText.quoted(name)));
        table.columns().stream()
                .filter(column ->
                        !types.getOrDefault(column.name(), column.type()).equals(column.type()))
                .forEach(column ->
                        edits.add("ALTER COLUMN " + column.quoted() + " TYPE " + column.type() + " USING NULL"));
        return edits;
    }

    /** Applies the edits, adds {@code _too_large} if a row needs it, and returns the columns that a merge is to write. */
    List<SqlColumn> settle(SqlTable table, List<String> edits, boolean needsTooLarge) throws SQLException {
        if (!edits.isEmpty()) {
            database.run("ALTER TABLE " + table.quoted() + " " + String.join(", ", edits));
        }
        if (table.wanted().isAudit()) {
            setRetypedAside(table);
        }
        Set<String> present = types(table).keySet();
        List<SqlColumn> columns = table.columns().stream()
                .filter(column -> needsTooLarge || present.contains(column.name()))
                .toList();
        for (SqlColumn column : columns) {
            if (!present.contains(column.name())) {
                add(table, column);
            }
        }
        database.run("UPDATE " + own + " SET columns = ? WHERE name = ?", names(columns), table.name());
        return columns;
    }

    void save(SqlTable table, Bookmark bookmark) throws SQLException {
        database.run(
                "UPDATE " + own + " SET topic_id = ?, offsets = ?, newest = ?, read_at = ? WHERE name = ?",
                bookmark.cursor().topicId(),
                bookmark.cursor().offsets().toArray(Long[]::new),
                bookmark.newest(),
                bookmark.at().atOffset(ZoneOffset.UTC),
                table.name());
    }

    /** Creates the schema and {@code _retcon_sync} where they are missing. */
    void setUp() throws SQLException {
        if (!exists(own)) {
            // Syncs of other tables may start at the same moment.
            database.run("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", own);
            if (!database.finds("SELECT 1 FROM pg_namespace WHERE nspname = ?", schema)) {
                database.run("CREATE SCHEMA " + SqlText.quoted(schema));
            }
        }
        if (!exists(own)) {
            database.run("CREATE TABLE " + own + " (name text PRIMARY KEY, relation regclass NOT NULL,"
                    + " job text NOT NULL, key text NOT NULL, columns text[] NOT NULL,"
                    + " topic_id text, offsets bigint[], newest bigint, read_at timestamptz)");
            upgrade();
        } else if (!hasComment(COMMENT)) {
            if (!hasComment(COMMENT_OF_FORMAT_2)) {
                throw SyncMessages.notMadeBySync(schema + "." + OWN);
            }
            upgrade();
        }
    }

    /** Takes {@code _retcon_sync} from the form that release 0.2.0 gave it to today's. */
    private void upgrade() throws SQLException {
        database.run("ALTER TABLE " + own
                + " ADD COLUMN IF NOT EXISTS claimed_by uuid, ADD COLUMN IF NOT EXISTS claimed_at timestamptz");
        database.run("COMMENT ON TABLE " + own + " IS '" + COMMENT + "'");
    }

    private boolean hasComment(String comment) throws SQLException {
        return database.finds("SELECT 1 WHERE obj_description(?::regclass, 'pg_class') = ?", own, comment);
    }

    /** An audit table cannot get its earlier values again, so a column of the old type stays, under another name. */
    private void setRetypedAside(SqlTable table) throws SQLException {
        Map<String, String> types = types(table);
        for (SqlColumn column : table.columns()) {
            if (!types.getOrDefault(column.name(), column.type()).equals(column.type())) {
                String aside = SyncTable.nameAside(column.field(), name -> types.containsKey(SqlText.name(name)));
                database.run("ALTER TABLE " + table.quoted() + " RENAME " + column.quoted() + " TO "
                        + SqlText.quoted(SqlText.name(aside)));
                database.run("ALTER TABLE " + table.quoted() + " ADD COLUMN " + column.definition());
                notices.accept(SyncMessages.setAside(table.toString(), column.name(), SqlText.name(aside)));
            }
        }
    }

    private void add(SqlTable table, SqlColumn column) throws SQLException {
        database.run("ALTER TABLE " + table.quoted() + " ADD COLUMN " + column.definition());
        database.run(
                "UPDATE " + own
                        + " SET columns = columns || ?::text, topic_id = CASE WHEN ? THEN topic_id END WHERE name = ?",
                column.name(),
                table.wanted().isAudit(),
                table.name());
        notices.accept(SyncMessages.newColumn(table.toString(), column.name()));
        tellOfName("column", column.field(), column.name());
    }

    /** Reads a table's row in {@code _retcon_sync}, and refuses a table that this job may not write. */
    private Made made(SqlTable table) throws SQLException {
        Made made = database
                .query(
                        Catalog::read,
                        "SELECT * FROM " + own + " WHERE name = ? AND relation = ?::regclass",
                        table.name(),
                        table.quoted())
                .stream()
                .findFirst()
                .orElseThrow(() -> SyncMessages.notMadeBySync(table.toString()));
        if (!made.job().equals(job)) {
            throw SyncMessages.ofAnotherJob(table.toString(), made.job());
        }
        if (!made.key().equals(keyOf(table, SqlColumn::definition))) {
            throw SyncMessages.ofAnotherKey(table.toString(), made.key());
        }
        return made;
    }

    private static Made read(ResultSet row) throws SQLException {
        String topicId = row.getString("topic_id");
        Bookmark bookmark = topicId == null
                ? null
                : new Bookmark(
                        new Cursor(topicId, List.of((Long[])
                                row.getArray("offsets").getArray())),
                        row.getLong("newest"),
                        row.getTimestamp("read_at").toInstant());
        return new Made(
                row.getString("job"),
                row.getString("key"),
                List.of((String[]) row.getArray("columns").getArray()),
                bookmark);
    }

    private Map<String, String> types(SqlTable table) throws SQLException {
        return database
                .query(
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute"
                                + " WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped",
                        table.quoted())
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private boolean exists(String relation) throws SQLException {
        return database.finds("SELECT 1 WHERE to_regclass(?) IS NOT NULL", relation);
    }

    private void tellOfName(String kind, String wanted, String given) {
        if (!wanted.equals(given)) {
            notices.accept("PostgreSQL cannot call a " + kind + " " + wanted + ", so its name is " + given + ".");
        }
    }

    /** Without {@code _too_large}. */
    private static List<SqlColumn> usual(SqlTable table) {
        return table.columns().stream().filter(column -> !column.isTooLarge()).toList();
    }

    private static String keyOf(SqlTable table, Function<SqlColumn, String> spelling) {
        return SqlTable.list(table.identity(), spelling);
    }

    private static String[] names(List<SqlColumn> columns) {
        return columns.stream().map(SqlColumn::name).toArray(String[]::new);
    }
}
