package dev.retcon.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.cluster.Postgres;
import dev.retcon.reference.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The accounts in PostgreSQL, where the old release makes the tables if it has {@code sync}. */
final class DatabaseCopy implements AutoCloseable {
    private final Installation shop;
    private final Postgres server;
    private final String[] arguments;

    DatabaseCopy(Installation shop, Path folder) throws IOException {
        this.shop = shop;
        server = new Postgres(folder, "-c fsync=off");
        arguments = new String[] {"--table=account", "--to=" + server.url(), "--once"};
    }

    void startWithTheOldRelease() throws IOException {
        if (!Release.isFirst()) {
            shop.runOld("sync", arguments);
        }
    }

    void assertThatItGoesOn() throws IOException, SQLException {
        shop.command("sync", arguments).succeeded();

        assertThat(versions())
                .containsExactlyInAnyOrderElementsOf(shop.shown("account").stream()
                        .map(Json::parse)
                        .map(row -> Stream.of("version_id", "plan", "email", "is_current")
                                .map(column -> row.path(column).asText(""))
                                .collect(Collectors.joining()))
                        .toList());
    }

    void assertThatTheOldReleaseLeavesItAlone() throws IOException {
        if (!Release.isFirst()) {
            Installation.assertRefusals(List.of(shop.startOld("sync", arguments)), "_retcon_sync", "is left alone");
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private List<String> versions() throws SQLException {
        List<String> versions = new ArrayList<>();
        try (Connection connection = server.connect();
                Statement query = connection.createStatement();
                ResultSet rows = query.executeQuery(
                        "SELECT concat(version_id, plan, email, is_current::text) FROM account_history")) {
            while (rows.next()) {
                versions.add(rows.getString(1));
            }
        }
        return versions;
    }
}
