package dev.retcon.sync.postgres;

import dev.retcon.sync.Bookmark;
import dev.retcon.sync.NotReady;
import dev.retcon.sync.Stage;
import dev.retcon.sync.SyncListener;
import dev.retcon.sync.SyncMessages;
import dev.retcon.sync.SyncTable;
import dev.retcon.sync.Synced;
import dev.retcon.sync.Target;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.function.Failable;

/** One round, as one transaction. */
final class SqlTransfer implements Target.Transfer {
    private final Database database;
    private final Catalog catalog;
    private final Claim claim;
    private final SyncListener listener;
    private final Map<SyncTable, SqlTable> tables = new LinkedHashMap<>();
    private final Map<SyncTable, Bookmark> bookmarks = new HashMap<>();
    private final Map<String, Staged> stagedByTopic = new HashMap<>();

    private record Staged(SqlStage stage, CopyRows rows) {}

    SqlTransfer(Database database, Catalog catalog, Claim claim, List<SqlTable> copies, SyncListener listener)
            throws SQLException {
        this.database = database;
        this.catalog = catalog;
        this.claim = claim;
        this.listener = listener;
        claim.begin();
        for (SqlTable table : copies) {
            tables.put(table.wanted(), table);
            catalog.widen(table).ifPresent(bookmark -> bookmarks.put(table.wanted(), bookmark));
        }
        claim.commit();
        claim.begin();
    }

    @Override
    public Optional<Bookmark> bookmark(SyncTable table) {
        return Optional.ofNullable(bookmarks.get(table));
    }

    @Override
    public Instant now() {
        return Failable.get(database::now);
    }

    @Override
    public Stage stage(SyncTable wanted, boolean whole) {
        return Failable.get(() -> {
            SqlTable table = Objects.requireNonNull(tables.get(wanted));
            SqlStage stage = new SqlStage(database, table, whole);
            CopyRows rows = new CopyRows(table, stage.open());
            stagedByTopic.put(wanted.topic(), new Staged(stage, rows));
            return rows;
        });
    }

    @Override
    public List<Synced> commit(Map<SyncTable, Bookmark> reached) {
        return Failable.get(() -> {
            List<Synced> results = new ArrayList<>();
            for (SqlTable table : tables.values()) {
                Staged staged = stagedByTopic.get(table.wanted().topic());
                results.add(staged == null ? new Synced(table.toString(), 0, 0) : merge(table, staged));
                catalog.save(table, Objects.requireNonNull(reached.get(table.wanted())));
            }
            claim.commit();
            return results;
        });
    }

    @Override
    public void close() {
        Failable.run(database::rollback);
    }

    private Synced merge(SqlTable table, Staged staged) throws SQLException {
        SqlStage stage = staged.stage();
        if (table.wanted().isDerived()) {
            stage = stage.pick(table);
        } else {
            staged.rows().warnings().forEach(listener::notice);
            stage.compact();
        }
        String topic = table.wanted().topic();
        boolean isNew = !catalog.has(table);
        if (isNew) {
            catalog.create(table);
        }
        List<String> edits = catalog.edits(table);
        boolean extraColumns = staged.rows().sawExtraColumns();
        List<String> undeclared = extraColumns ? stage.undeclared() : List.of();
        if (!undeclared.isEmpty()) {
            listener.notice(SyncMessages.undeclared(topic, table.toString(), undeclared, !edits.isEmpty()));
        }
        Synced result;
        try {
            List<SqlColumn> columns = catalog.settle(table, edits, extraColumns && stage.hasTooLarge());
            result = table.wanted().isAudit() ? stage.append(columns) : stage.merge(columns);
        } catch (SQLException e) {
            if (DatabaseFault.isAboutAValue(e)) {
                throw NotReady.misfit(topic);
            }
            throw e;
        }
        if (table.wanted().role() == SyncTable.Role.HISTORY && stage.leavesOverlap()) {
            throw NotReady.overlap(topic, table.toString());
        }
        if (isNew) {
            catalog.index(table);
        }
        return result;
    }
}
