package dev.retcon.simulation;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.input.InputTopics;
import dev.retcon.job.settings.Mappings;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.mend.erase.Heirs;
import dev.retcon.reference.Json;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The erase command of a {@link MemoryJob}, and what its commits topic would tell of earlier tables. */
final class MemoryErases {
    private final InputTopics topics;
    private final Map<String, Table> tables = new HashMap<>();
    private final Map<String, Set<InputId>> started = new HashMap<>();

    MemoryErases(InputTopics topics) {
        this.topics = topics;
    }

    /** @param columns as a JSON object */
    static Key keyOf(String columns) {
        return new Key(Json.parse(columns).valueStream().map(Json::write).collect(Collectors.joining(",", "[", "]")));
    }

    /** @param time a number, or an instant in ISO form */
    static Moment momentOf(Table table, String time) {
        return table.timeType() == TimeType.NUMBER
                ? new Moment(Long.parseLong(time), 0)
                : Moment.of(Instant.parse(time), table.timeType(), ZoneOffset.UTC);
    }

    List<Erase> order(
            Job job,
            OrderHistory orders,
            long now,
            String name,
            String key,
            EraseRequest.Kind kind,
            @Nullable String until) {
        Table table = job.table(name);
        tables.put(name, table);
        Moment last = until == null ? null : momentOf(table, until);
        EraseRequest request = new EraseRequest(table, Set.of(keyOf(key)), kind, last);
        return request.order(
                job, orders, "erase-" + orders.entries().size(), now, request.earliestTime(now, orders, topics));
    }

    static List<Inheritance> inheritances(OrderHistory orders, List<Order> more) {
        return Stream.concat(
                        orders.all(Inheritance.class).stream(),
                        more.stream().filter(Inheritance.class::isInstance).map(Inheritance.class::cast))
                .toList();
    }

    void start(Table table) {
        tables.put(table.name(), table);
        started.put(table.name(), table.inputs().stream().map(Input::id).collect(Collectors.toSet()));
    }

    Heirs heirs(Job job, OrderHistory orders) {
        Map<String, Table> all = new HashMap<>(tables);
        job.tables().forEach(table -> all.put(table.name(), table));
        Map<String, Mappings> mappings = new HashMap<>();
        all.forEach((name, table) -> mappings.put(
                name, new Mappings(Mappings.of(table).all(), List.of(), started.getOrDefault(name, Set.of()), false)));
        return new Heirs(job, mappings, orders, topics, table -> false, (table, erases) -> true);
    }
}
