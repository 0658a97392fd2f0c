package dev.retcon.sync.postgres;

import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/**
 * One connection to PostgreSQL, which may go through a pooler. The pooler lends a server session for one transaction at a
 * time, so no setting, lock, temporary table or prepared statement may outlast the transaction that made it.
 */
final class Database implements AutoCloseable {
    /**
     * A statement that waits for a table makes every later query of that table wait too, so {@code lock_timeout} is short.
     * The last three settings make the server notice a dead client, whose locks would keep the next sync out. PostgreSQL 13
     * does not know the very last, and a server on Windows refuses it.
     */
    private static final String SETTINGS = """
            SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
            SET LOCAL jit = off;
            SET LOCAL work_mem = '32MB';
            SET LOCAL lock_timeout = '3s';
            SET LOCAL tcp_keepalives_idle = 30;
            SET LOCAL tcp_keepalives_interval = 10;
            DO $$ BEGIN
                SET LOCAL client_connection_check_interval = '500ms';
            EXCEPTION WHEN undefined_object OR invalid_parameter_value THEN NULL;
            END $$""";

    private final Connection connection;

    /** Turns the row that a result is at into a value. */
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Database(DatabaseUrl url) throws SQLException {
        connection = url.connect();
        connection.setAutoCommit(false);
    }

    /** Begins a transaction, which lasts until {@link #commit} or {@link #rollback}. */
    void begin() throws SQLException {
        run(SETTINGS);
    }

    /** Returns how many rows it changed. */
    long run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        }
    }

    <T> List<T> query(RowReader<T> reader, String sql, @Nullable Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            List<T> values = new ArrayList<>();
            if (statement.execute()) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    values.add(reader.read(rows));
                }
            }
            return values;
        }
    }

    List<String> texts(String sql, @Nullable Object... arguments) throws SQLException {
        return query(row -> row.getString(1), sql, arguments);
    }

    void run(String sql, @Nullable Object... arguments) throws SQLException {
        texts(sql, arguments);
    }

    boolean finds(String sql, @Nullable Object... arguments) throws SQLException {
        return !texts(sql + " LIMIT 1", arguments).isEmpty();
    }

    /** Reads the server's clock, so that times from different machines can be compared. */
    Instant now() throws SQLException {
        return query(row -> row.getTimestamp(1).toInstant(), "SELECT clock_timestamp()")
                .get(0);
    }

    /** Takes rows in COPY's text format. No other statement can run until it is closed. */
    OutputStream copyInto(String table) throws SQLException {
        return new PGCopyOutputStream(connection.unwrap(PGConnection.class), "COPY " + table + " FROM STDIN");
    }

    void commit() throws SQLException {
        connection.commit();
    }

    void rollback() throws SQLException {
        connection.rollback();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
