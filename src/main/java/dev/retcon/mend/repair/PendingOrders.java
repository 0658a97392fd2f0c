package dev.retcon.mend.repair;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.Forecast;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.state.CloseFormat;
import java.io.Serializable;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The orders and closes that a running job may not have taken to every key. A rebuild applies them all, so the job's own
 * rows must meet them too before the two are compared.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class PendingOrders implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Job job;
    private final byte[] closes;

    private transient Map<String, Forecast> forecasts;
    private transient Map<TableKey, List<Change>> erases;

    PendingOrders(Job job, SavedRun saved) {
        this.job = job;
        closes = CloseFormat.write(saved.closeRecords());
    }

    void open(List<Table> tables) {
        OrderHistory history = OrderLog.read(job);
        StandingOrders orders = new StandingOrders(
                tables.stream().collect(Collectors.toMap(Table::name, Table::rules)),
                TopicFacts.ids(Topics.inspect(job)));
        CloseFormat.read(closes).forEach(orders::add);
        orders.resume(Map.of(), history);
        forecasts = tables.stream()
                .collect(Collectors.toMap(
                        Table::name,
                        table -> new Forecast(table.name(), table.rules(), orders, InstantSource.system())));
        erases = new HashMap<>();
        for (Erase erase : history.all(Erase.class)) {
            erase.keys().forEach(key -> erases.computeIfAbsent(
                            new TableKey(erase.table(), new Key(key)), first -> new ArrayList<>(1))
                    .add(erase.change()));
        }
    }

    /**
     * Returns whether any row has changed. It passes over a key of a table that it was not opened for.
     *
     * @param copy the state reader's own, of which nothing reaches the checkpoint
     */
    boolean carryOut(TableKey key, PageStore copy) {
        Watch watch = new Watch();
        Forecast forecast = forecasts.get(key.table());
        if (forecast != null) {
            forecast.catchUp(Visit.of(key.table(), key.key(), erases.getOrDefault(key, List.of())), copy, watch);
        }
        return watch.changed;
    }

    private static final class Watch implements Corrections {
        private boolean changed;

        @Override
        public void history(@Nullable Version before, @Nullable Version after, Cause cause) {
            changed = true;
        }

        @Override
        public void current(@Nullable Row before, @Nullable Row after, Cause cause) {
            changed = true;
        }

        @Override
        public void forgot(long time, Cause cause) {}
    }
}
