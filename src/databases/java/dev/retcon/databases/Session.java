package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.reference.Json;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One client of a server. Its failures are unchecked, so that other threads can run it. */
final class Session implements AutoCloseable {
    private final Connection connection;

    Session(Server server) throws SQLException {
        this(server.connect());
    }

    Session(Connection connection) {
        this.connection = connection;
    }

    Session run(String... statements) {
        try (Statement sql = connection.createStatement()) {
            for (String statement : statements) {
                sql.execute(statement);
            }
            return this;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each row as text, without its nulls. */
    List<Map<String, String>> rows(String query) {
        try (Statement sql = connection.createStatement();
                ResultSet result = sql.executeQuery(query)) {
            List<Map<String, String>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, String> row = new TreeMap<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    if (result.getString(i) != null) {
                        row.put(result.getMetaData().getColumnLabel(i), result.getString(i));
                    }
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The values of a query that has one column. */
    List<String> column(String query) {
        return rows(query).stream().flatMap(row -> row.values().stream()).toList();
    }

    /** Each column's name and type, in order. */
    List<String> columnsOf(String table) {
        return column("select attname || ' ' || format_type(atttypid, atttypmod) from pg_attribute where attrelid = '"
                + table + "'::regclass and attnum > 0 and not attisdropped order by attnum");
    }

    /** Asserts that a table of PostgreSQL holds these JSON rows. The server itself reads them into its types. */
    void assertHolds(String table, List<String> expected) {
        Set<String> wanted = Set.copyOf(
                column("select to_jsonb(expected) from jsonb_populate_recordset(null::%s, $rows$%s$rows$) expected"
                        .formatted(table, expected)));
        Set<String> found = Set.copyOf(column("select to_jsonb(stored) from " + table + " stored"));
        assertThat(wanted.stream().filter(row -> !found.contains(row)).limit(3))
                .as("rows that %s lacks", table)
                .isEmpty();
        assertThat(found.stream().filter(row -> !wanted.contains(row)).limit(3))
                .as("rows that %s should not have", table)
                .isEmpty();
        assertThat(column("select count(*) from " + table)).containsExactly(String.valueOf(expected.size()));
        List<String> columns = columnsOf(table);
        expected.stream()
                .limit(1)
                .flatMap(row -> Json.parse(row).propertyStream())
                .forEach(member -> assertThat(columns).anyMatch(column -> column.startsWith(member.getKey() + " ")));
    }

    boolean finds(String query) {
        return !rows(query).isEmpty();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
