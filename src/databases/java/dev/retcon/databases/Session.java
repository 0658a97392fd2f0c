package dev.retcon.databases;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One client of a server. Its failures are unchecked, so that other threads can run it. */
final class Session implements AutoCloseable {
    private final Connection connection;

    Session(Server server) throws SQLException {
        connection = server.connect();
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

    boolean finds(String query) {
        return !rows(query).isEmpty();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
