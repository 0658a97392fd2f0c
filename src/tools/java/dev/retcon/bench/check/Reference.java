package dev.retcon.bench.check;

import static java.util.stream.Collectors.joining;

import dev.retcon.bench.workload.AccountField;
import dev.retcon.bench.workload.Attribute;
import dev.retcon.bench.workload.Shape;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBConnection;

/** DuckDB, which derives both tables from a file of events by window SQL and shares no code with any contender. */
public final class Reference implements AutoCloseable {
    private static final String CUSTOMERS =
            "read_json(%s, format = 'newline_delimited', columns = {id: VARCHAR, ts: BIGINT, %s})";
    private static final String ACCOUNTS = """
            (SELECT payload.ChangeEventHeader.recordIds[1] AS id, payload.ChangeEventHeader.commitTimestamp AS ts, %s
            FROM read_json(%s, format = 'newline_delimited', columns = {
              payload: 'STRUCT(ChangeEventHeader STRUCT(recordIds VARCHAR[], commitTimestamp BIGINT), %s)'}))""";
    private static final String FILLED =
            "SELECT id, ts, %s FROM %s WINDOW past AS (PARTITION BY id ORDER BY ts ROWS UNBOUNDED PRECEDING)";
    private static final String HISTORY = """
            WITH changed AS (
              SELECT * FROM (%s) WINDOW steps AS (PARTITION BY id ORDER BY ts)
              QUALIFY [%s] IS DISTINCT FROM lag([%2$s]) OVER steps)
            SELECT id, %2$s, ts AS valid_from, lead(ts) OVER (PARTITION BY id ORDER BY ts) AS valid_to,
              valid_to IS NULL AS is_current
            FROM changed""";

    private final DuckDBConnection connection;
    private final Path folder;

    /** What a contender's two topics have to amount to. */
    public record Tables(Digest history, Digest current) {}

    public Reference(Path folder) throws SQLException {
        this.folder = folder;
        this.connection = DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
        execute("SET autoinstall_known_extensions = false");
        execute("SET preserve_insertion_order = false");
        execute("SET temp_directory = " + quoted(folder.resolve("duckdb")));
    }

    public Tables expected(Shape shape, Path events) throws SQLException {
        // The hash joins a row's values anyway, and the later windows are far quicker over one column than over many.
        String joined = "SELECT id, ts, concat_ws('|', %s) AS cells FROM (%s)"
                .formatted(each(shape, column -> column), filled(shape, events));
        List<Digest> both = digests("""
                SELECT count(*), bit_xor(%s), count(*) FILTER (is_current), bit_xor(CASE WHEN is_current THEN %s END)
                FROM (%s)""".formatted(
                        RowHash.inSql("id, cells, valid_from, valid_to, is_current"),
                        RowHash.inSql("id, cells"),
                        HISTORY.formatted(joined, "cells")));
        return new Tables(both.get(0), both.get(1));
    }

    /** What a batch job would do instead: both tables from all events, into files. */
    public void recompute(Path events) throws SQLException {
        execute("CREATE TABLE history AS "
                + HISTORY.formatted(filled(Shape.CUSTOMER, events), Attribute.each(column -> column)));
        execute("COPY history TO " + quoted(folder.resolve("history.parquet")));
        execute("COPY (SELECT id, %s FROM history WHERE is_current) TO %s"
                .formatted(Attribute.each(column -> column), quoted(folder.resolve("current.parquet"))));
        execute("DROP TABLE history");
    }

    /** The one row of a query whose columns are pairs of a count and a hash. */
    List<Digest> digests(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            Digest[] digests = new Digest[row.getMetaData().getColumnCount() / 2];
            for (int i = 0; i < digests.length; i++) {
                digests[i] = new Digest(row.getLong(2 * i + 1), row.getLong(2 * i + 2));
            }
            return List.of(digests);
        }
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Another connection to the same database, for another thread. */
    DuckDBConnection connect() throws SQLException {
        return connection.duplicate();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** Each event with the whole row as it stands after it. */
    private static String filled(Shape shape, Path events) {
        return FILLED.formatted(
                each(shape, column -> "last_value(%s IGNORE NULLS) OVER past AS %1$s".formatted(column)),
                shape == Shape.ACCOUNT
                        ? accounts(events)
                        : CUSTOMERS.formatted(quoted(events), each(shape, column -> column + ": VARCHAR")));
    }

    private static String accounts(Path events) {
        String members = AccountField.declared("STRUCT", field -> field.name() + " VARCHAR");
        String columns = AccountField.ALL.stream()
                .map(field -> asText(field) + " AS " + field.column())
                .collect(joining(", "));
        return ACCOUNTS.formatted(columns, quoted(events), members);
    }

    /** A field's value in its declared type, spelled as the outputs must spell it. */
    private static String asText(AccountField field) {
        String value = "payload." + field.path() + "::" + field.kind().type();
        return field.kind() == AccountField.Kind.MOMENT
                ? "strftime(" + value + ", '%Y-%m-%dT%H:%M:%S.%fZ')"
                : value + "::VARCHAR";
    }

    private static String each(Shape shape, UnaryOperator<String> form) {
        return shape.columns().stream().map(form).collect(joining(", "));
    }

    private static String quoted(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }
}
