package dev.retcon.engine.timeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.Sweep;
import dev.retcon.engine.TableEngine;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import dev.retcon.output.Tables;
import dev.retcon.reference.Event;
import dev.retcon.reference.Logged;
import dev.retcon.reference.Settings;
import dev.retcon.state.SerializedPageStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The product from input records to output records, without Flink or Kafka. It has one output of each kind. */
final class Pipeline implements Decoded {
    /** Each topic is named for its rows and its style. */
    static final List<String> TOPICS =
            List.of("history.upsert", "history.retract", "current.upsert", "current.retract");

    private final Paging paging;
    private final LongSupplier clock;
    private final Consumer<OutputRecord> out;
    private final Map<Key, Map<String, byte[]>> state;
    private final Map<Key, List<Change>> batches = new LinkedHashMap<>();
    private final Map<String, RecordDecoder> decoders = new HashMap<>();
    private final List<CloseRecord> closings = new ArrayList<>();
    private final List<OrderHistory.Entry> given = new ArrayList<>();
    private final StandingOrders orders;
    private final TableEngine engine;
    private final Timeline timeline;
    private final TableWriter writer;

    Pipeline(Settings settings, Paging paging, LongSupplier clock, Consumer<OutputRecord> out) {
        this(settings, paging, clock, out, new HashMap<>());
    }

    private Pipeline(
            Settings settings,
            Paging paging,
            LongSupplier clock,
            Consumer<OutputRecord> out,
            Map<Key, Map<String, byte[]>> state) {
        this.clock = clock;
        this.paging = paging;
        this.out = out;
        this.state = state;
        Table table = table(settings);
        table.inputs().forEach(input -> decoders.put(input.topic(), new RecordDecoder(table, input)));
        timeline = new Timeline(table.rules(), paging, clock);
        writer = new TableWriter(table, new Revisions(0));
        orders = new StandingOrders(
                Map.of("t", table.rules()),
                table.inputs().stream().collect(Collectors.toMap(Input::topic, input -> "")));
        engine = new TableEngine("t", timeline, orders, merged -> {});
    }

    /** The same state under other settings. As a repair of empty outputs would, it first writes all rows. */
    Pipeline repaired(Settings settings) {
        Pipeline next = new Pipeline(settings, paging, clock, out, state);
        orders.closings().forEach(next.orders::add);
        next.given.addAll(given);
        next.orders.resume(orders.standings(), new OrderHistory(given, List.of()));
        state.forEach((key, cells) -> {
            Corrections corrections = next.writerOf(key);
            next.timeline.versions(key, new SerializedPageStore(cells), version -> {
                corrections.history(null, version, Tables.CHANGE);
                if (version.current()) {
                    corrections.current(null, version.row(), Tables.CHANGE);
                }
            });
        });
        return next;
    }

    /** Applies the records as one batch for each key, and returns the changes that they held. */
    List<Change> apply(List<Logged> records) {
        batches.clear();
        closings.clear();
        for (Logged record : records) {
            byte[] value = record.json().getBytes(UTF_8);
            InputRecord input = new InputRecord(
                    record.topic(),
                    record.partition(),
                    record.offset(),
                    record.timestamp(),
                    null,
                    value,
                    Event.headersOf(record.json()));
            decoders.get(record.topic()).decode(input, this);
        }
        orders.add("t", closings);
        batches.forEach((key, batch) -> visit(Visit.of("t", key, batch)));
        sweep();
        return Stream.concat(
                        batches.values().stream().flatMap(List::stream),
                        closings.stream().map(CloseRecord::end))
                .toList();
    }

    /** Does what the timers would. */
    void releaseWhatIsDue() {
        state.forEach((key, cells) -> {
            PageStore store = new SerializedPageStore(cells);
            Waiting.in(store).stream()
                    .filter(waiting -> waiting.due() <= clock.getAsLong())
                    .forEach(waiting -> engine.release(key, waiting.due(), store, writerOf(key)));
        });
    }

    void take(Order order) {
        given.add(new OrderHistory.Entry(given.size(), order));
        orders.take(given.get(given.size() - 1), this::visit);
        sweep();
    }

    /** All of the state, with one character for each byte. */
    String storedBytes() {
        return state.values().stream()
                .flatMap(cells -> cells.values().stream())
                .map(bytes -> new String(bytes, ISO_8859_1))
                .collect(Collectors.joining());
    }

    @Override
    public void change(Key key, Change change) {
        batches.computeIfAbsent(key, unused -> new ArrayList<>()).add(change);
    }

    @Override
    public void closing(CloseRecord closing) {
        closings.add(closing);
    }

    private void sweep() {
        new Sweep(orders, () -> List.copyOf(state.keySet()).stream().map(key -> new TableKey("t", key)), this::visit)
                .run();
    }

    private void visit(Visit visit) {
        engine.visit(
                visit,
                new SerializedPageStore(state.computeIfAbsent(visit.key(), unused -> new HashMap<>())),
                writerOf(visit.key()));
    }

    @Override
    public void rejected(Rejection rejection) {
        throw new AssertionError("A good event was rejected: " + rejection.message());
    }

    @Override
    public void skipped() {
        throw new AssertionError("A good event was skipped");
    }

    /** A row that is too large says so itself, and is compared with the model's. */
    private Corrections writerOf(Key key) {
        return writer.forKey(key, out, tooLarge -> {});
    }

    static Table table(Settings settings) {
        String outputs = TOPICS.stream()
                .map(topic -> "{topic: %s, rows: %s, style: %s}"
                        .formatted(topic, topic.split("\\.")[0], topic.split("\\.")[1]))
                .collect(Collectors.joining(", "));
        String table = "{outputs: [" + outputs + "], " + settings.toString().substring(1);
        return JobFile.parse("name: test\ntables:\n  t: " + table, Path.of("."), Map.of())
                .table("t");
    }
}
