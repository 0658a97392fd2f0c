package dev.retcon.simulation;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.InputTopics;
import dev.retcon.input.TopicDecoder;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingValues;
import dev.retcon.mend.rebuild.steps.Scope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sources of a {@link MemoryJob}: how far each table has read each input, and since when under its present settings. */
final class MemorySources {
    private final InputTopics topics;
    private final Set<List<Object>> edited = new HashSet<>();
    private final Map<List<Object>, Source> sources = new HashMap<>();

    /** Each is made when its first record comes, since most starts are followed by none. */
    private final Map<List<Object>, TopicDecoder> decoders = new HashMap<>();

    private List<Inheritance> inherited = List.of();

    /** @param next and {@code since} are offsets by partition */
    private record Source(Map<Integer, Long> next, SettingValues settings, Map<Integer, Long> since) {}

    MemorySources(InputTopics topics) {
        this.topics = topics;
    }

    /** A job with state may have read anything that a topic holds, so new settings are vouched for only from its end. */
    void start(Table table, RecordedTable settings, boolean hasState, OrderHistory orders) {
        inherited = orders.all(Inheritance.class);
        for (Input input : table.inputs()) {
            if (!hasAlwaysHad(table, input, settings)) {
                edited.add(List.of(table.name(), input.id()));
            }
            Map<Integer, Long> since = hasState ? topics.ends(input.topic()) : Map.of();
            put(
                    table,
                    input,
                    settings,
                    nextOffsets(table, input),
                    hasSettings(table, input, settings) ? of(table, input).since() : since);
        }
    }

    /** A rebuild has read all that the topics hold. */
    void rebuilt(Table table, RecordedTable settings) {
        edited.removeIf(input -> input.get(0).equals(table.name()));
        table.inputs().forEach(input -> put(table, input, settings, topics.ends(input.topic()), Map.of()));
    }

    /** The records that are new to a table, in the order of their arrival. */
    List<DecodedRecord> read(Table table) {
        List<DecodedRecord> records = new ArrayList<>();
        for (Input input : table.inputs()) {
            Source source = of(table, input);
            Map<Integer, Long> ends = topics.ends(input.topic());
            if (!source.next().equals(ends)) {
                TopicDecoder decoder = decoders.computeIfAbsent(
                        List.of(table.name(), input.id()),
                        first -> new TopicDecoder(table, input.topic(), input::equals, inherited));
                topics.scan(input.topic(), source.next(), ends, record -> records.add(decoder.decode(record)));
                source.next().putAll(ends);
            }
        }
        records.sort(Comparator.comparingLong(decoded -> decoded.record().timestamp()));
        return records;
    }

    /** What the decoders of a table hand on at a checkpoint. */
    List<CloseRecord> flush(Table table) {
        List<CloseRecord> held = new ArrayList<>();
        decoders.values().stream()
                .filter(decoder -> decoder.table().name().equals(table.name()))
                .forEach(decoder -> decoder.flush(held::add));
        return held;
    }

    /** As a rebuild sees the table's topics. */
    List<Scope.Log> logs(Table table, RecordedTable present) {
        List<Scope.Log> logs = new ArrayList<>();
        for (String topic : table.inputs().stream().map(Input::topic).distinct().toList()) {
            Map<InputId, Map<Integer, Long>> read = new HashMap<>();
            table.inputsOf(topic).forEach(input -> read.put(input.id(), nextOffsets(table, input)));
            boolean asNow = table.inputsOf(topic).stream().allMatch(input -> hasAlwaysHad(table, input, present));
            logs.add(new Scope.Log(table, topic, topics.ends(topic), read, false, asNow));
        }
        return logs;
    }

    boolean hasReadUnder(Table table, Input input, RecordedTable settings, Span span) {
        return hasSettings(table, input, settings)
                && of(table, input).since().getOrDefault(span.partition(), 0L) <= span.first();
    }

    boolean hasAlwaysHad(Table table, Input input, RecordedTable settings) {
        return of(table, input) == null
                || (hasSettings(table, input, settings) && !edited.contains(List.of(table.name(), input.id())));
    }

    Map<Integer, Long> nextOffsets(Table table, Input input) {
        Source source = of(table, input);
        return source == null ? Map.of() : source.next();
    }

    private boolean hasSettings(Table table, Input input, RecordedTable settings) {
        Source source = of(table, input);
        return source != null
                && source.settings().sameAs(settings.inputs().get(input.id().toString()));
    }

    private void put(
            Table table, Input input, RecordedTable settings, Map<Integer, Long> next, Map<Integer, Long> since) {
        decoders.remove(List.of(table.name(), input.id()));
        sources.put(
                List.of(table.name(), input.id()),
                new Source(new HashMap<>(next), settings.inputs().get(input.id().toString()), since));
    }

    private @Nullable Source of(Table table, Input input) {
        return sources.get(List.of(table.name(), input.id()));
    }
}
