package dev.retcon.engine.timeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.JobFile;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Corrections;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.timeline.ends.Close;
import dev.retcon.engine.timeline.ends.Closes;
import dev.retcon.engine.timeline.ends.Closing;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import dev.retcon.reference.Event;
import dev.retcon.reference.Logged;
import dev.retcon.reference.Settings;
import dev.retcon.state.SerializedPageStore;
import dev.retcon.state.StateKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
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
    private final List<Closing> closings = new ArrayList<>();
    private final List<Undo> undos = new ArrayList<>();
    private List<Close> closes = List.of();
    private List<Close> due = List.of();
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
    }

    /** The same state under other settings. As a repair of empty outputs would, it first writes all rows. */
    Pipeline repaired(Settings settings) {
        Pipeline next = new Pipeline(settings, paging, clock, out, state);
        next.closings.addAll(closings);
        next.undos.addAll(undos);
        next.closes = closes;
        state.forEach((key, cells) -> {
            Corrections corrections = next.writerOf(key);
            next.timeline.versions(new SerializedPageStore(cells), version -> {
                corrections.history(null, version, false);
                if (version.current()) {
                    corrections.current(null, version.row(), false);
                }
            });
        });
        return next;
    }

    /** Applies the records as one batch for each key, and returns the changes that they held. */
    List<Change> apply(List<Logged> records) {
        batches.clear();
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
        due = Close.of(closings).stream()
                .filter(close -> !closes.contains(close))
                .toList();
        closes = Close.of(closings);
        if (!due.isEmpty()) {
            state.keySet().forEach(key -> batches.computeIfAbsent(key, unused -> List.of()));
        }
        batches.forEach((key, batch) -> {
            PageStore store = new SerializedPageStore(state.computeIfAbsent(key, unused -> new HashMap<>()));
            timelineOf(key).apply(store, batch, writerOf(key));
        });
        List<Change> changes = Stream.concat(
                        batches.values().stream().flatMap(List::stream),
                        due.stream().map(Close::end))
                .toList();
        due = List.of();
        return changes;
    }

    /** Does what the timers would. */
    void releaseWhatIsDue() {
        state.forEach((key, cells) -> {
            PageStore store = new SerializedPageStore(cells);
            Waiting.in(store).stream()
                    .filter(waiting -> waiting.due() <= clock.getAsLong())
                    .forEach(waiting ->
                            timelineOf(key).release(store, waiting.due(), UnaryOperator.identity(), writerOf(key)));
        });
    }

    void undo(Undo undo) {
        undos.add(undo);
        state.forEach((key, cells) -> timelineOf(key)
                .remove(
                        new SerializedPageStore(cells),
                        change -> undo.covers(new StateKey("t", key), change),
                        writerOf(key)));
    }

    void erase(Erase erase) {
        for (String json : erase.keys()) {
            Key key = new Key(json);
            timelineOf(key)
                    .apply(
                            new SerializedPageStore(state.computeIfAbsent(key, unused -> new HashMap<>())),
                            List.of(erase.change()),
                            writerOf(key));
        }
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
    public void closing(Closing closing) {
        closings.add(closing);
    }

    private Timeline timelineOf(Key key) {
        return timeline.with(new Closes(closes, due)
                .without(place -> undos.stream().anyMatch(undo -> undo.covers(new StateKey("t", key), place))));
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
