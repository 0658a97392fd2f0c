package dev.retcon.sync.postgres;

import dev.retcon.kafka.client.TopicTap;
import dev.retcon.sync.SyncListener;
import dev.retcon.sync.SyncPlan;
import dev.retcon.sync.SyncTable;
import dev.retcon.sync.Target;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.Failable;

/** One schema of a PostgreSQL database. */
public final class PostgresTarget implements Target {
    private final DatabaseUrl url;
    private final String schema;

    /** It is the same for all connections of one sync, so that the sync does not wait for its own lease. */
    private final UUID writer = UUID.randomUUID();

    public PostgresTarget(DatabaseUrl url, String schema) {
        this.url = url;
        this.schema = SqlText.name(schema);
    }

    @Override
    public String kind() {
        return "PostgreSQL";
    }

    @Override
    public String schema() {
        return schema;
    }

    @Override
    public Duration interval() {
        return Duration.ZERO;
    }

    @Override
    public Store open(SyncPlan plan, SyncListener listener) {
        return new Connected(Failable.get(() -> new Database(url)), plan, listener);
    }

    @Override
    public Optional<Trouble> troubleOf(RuntimeException failure, boolean hasConnected) {
        return Optional.ofNullable(ExceptionUtils.throwableOfType(failure, SQLException.class))
                .map(error -> new DatabaseFault(url, error))
                .map(fault -> new Trouble(fault.message(), fault.passes(hasConnected)));
    }

    @Override
    public String toString() {
        return url.toString();
    }

    private final class Connected implements Store {
        private final Database database;
        private final Catalog catalog;
        private final Claim claim;
        private final SyncListener listener;

        Connected(Database database, SyncPlan plan, SyncListener listener) {
            this.database = database;
            this.listener = listener;
            catalog = new Catalog(database, schema, plan.job().name(), listener::notice);
            claim = new Claim(database, catalog, plan, schema, writer);
        }

        @Override
        public void upkeep() {
            Failable.run(claim::keep);
        }

        @Override
        public boolean keeps(SyncTable table) {
            return Failable.get(() -> {
                claim.begin();
                boolean made = catalog.hasMade(SqlTable.of(schema, table));
                claim.commit();
                return made;
            });
        }

        @Override
        public Transfer begin(List<SyncTable> tables, TopicTap tap) {
            List<SqlTable> copies =
                    tables.stream().map(table -> SqlTable.of(schema, table)).toList();
            return Failable.get(() -> new SqlTransfer(database, catalog, claim, copies, listener));
        }

        @Override
        public void close() {
            claim.close();
            Failable.run(database::close);
        }
    }
}
