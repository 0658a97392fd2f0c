package dev.retcon.databases;

import dev.retcon.cluster.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** PostgreSQL with logical decoding. */
final class PostgresServer extends Postgres implements Server {
    PostgresServer(Path folder) throws IOException {
        super(folder, "-c wal_level=logical -c track_commit_timestamp=on -c fsync=off");
    }

    @Override
    public Map<String, String> connectorSettings() {
        return Map.of(
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "plugin.name", "pgoutput",
                "database.hostname", HOST,
                "database.port", String.valueOf(port()),
                "database.user", USER,
                "database.password", "unchecked",
                "database.dbname", "postgres");
    }

    @Override
    public String qualified(String table) {
        return "public." + table;
    }
}
