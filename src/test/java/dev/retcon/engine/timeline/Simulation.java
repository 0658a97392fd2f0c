package dev.retcon.engine.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.Undo;
import dev.retcon.kafka.client.Partitions;
import dev.retcon.output.OutputRecord;
import dev.retcon.reference.Event;
import dev.retcon.reference.Events;
import dev.retcon.reference.Json;
import dev.retcon.reference.Logged;
import dev.retcon.reference.Model;
import dev.retcon.reference.OutputChecker;
import dev.retcon.reference.Settings;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Gives the product and the model the same events, and after each batch holds one against the other. */
final class Simulation {
    private static final long FIRST_ARRIVAL = 1_750_000_000_000L;

    private final Model model;
    private final Map<String, OutputChecker> readers = new HashMap<>();
    private final List<OutputRecord> written = new ArrayList<>();
    private Pipeline product;
    private long offset;
    private long arrival = FIRST_ARRIVAL;
    private long now = FIRST_ARRIVAL;
    private boolean timed;

    Simulation(Settings settings, Paging paging) {
        model = new Model(settings);
        product = new Pipeline(settings, paging, () -> now, this::read);
        startReaders(settings);
    }

    /** Sets when the next records arrive, and the job's clock, which is later if the job is behind. */
    void setClock(long nextArrival, long clock) {
        timed = true;
        arrival = nextArrival;
        now = clock;
        model.setClock(now);
        product.releaseWhatIsDue();
        written.clear();
        compareTables();
        checkErasedNotes();
    }

    void send(List<Event> batch) {
        List<Logged> records = new ArrayList<>();
        for (Event event : batch) {
            offset++;
            records.add(new Logged(event.topic(), event.partition(), offset, ++arrival, event.json()));
        }
        int erasuresBefore = model.erasures();
        records.forEach(model::add);
        written.clear();
        List<Change> changes = product.apply(records);

        compareTables();
        checkNoDetours(changes.size());
        checkErasures(model.erasures() - erasuresBefore, changes.size() == 1);
    }

    /** Takes back a random run of offsets in one or both partitions of every input, of all keys or of one. */
    void undo(Settings settings, Random random) {
        long first = random.nextLong(offset + 1);
        long last = Math.min(offset, first + random.nextLong(random.nextBoolean() ? 4 : offset + 1));
        int partitions = 1 + random.nextInt(2);
        String key = random.nextInt(4) == 0 && !model.keys().isEmpty() ? anyKey(random) : null;
        List<Span> spans = new ArrayList<>();
        for (Input input : Pipeline.table(settings).inputs()) {
            for (int partition = 0; partition < partitions; partition++) {
                spans.add(new Span(input.topic(), "", partition, new long[] {first, last}, 0, Long.MAX_VALUE, false));
            }
        }
        model.undo(
                record -> record.partition() < partitions && record.offset() >= first && record.offset() <= last, key);
        written.clear();
        product.take(new Undo(
                UUID.randomUUID().toString(),
                0,
                "",
                null,
                key == null ? null : asArray(key),
                List.of(),
                spans,
                Map.of()));
        compareTables();
        checkNoDetours(1);
    }

    /** Erases a key by order, up to one of the first times that events have. */
    void erase(Settings settings, Random random) {
        if (model.keys().isEmpty()) {
            return;
        }
        String key = anyKey(random);
        int tick = random.nextInt(8);
        Table table = Pipeline.table(settings);
        Instant instant = Instant.parse("2020-03-01T00:00:00Z")
                .plus(tick, table.timeType() == TimeType.DATE ? ChronoUnit.DAYS : ChronoUnit.SECONDS);
        boolean number = table.timeType() == TimeType.NUMBER;
        Moment until = number ? new Moment(tick, 0) : Moment.of(instant, table.timeType(), ZoneOffset.UTC);
        int erasuresBefore = model.erasures();
        model.erase(key, String.valueOf(number ? tick : instant.toEpochMilli()));
        written.clear();
        product.take(Erase.of("", timed ? now : 0, "t", List.of(new Key(asArray(key))), Erasure.upTo(until))
                .get(0));
        compareTables();
        checkErasures(model.erasures() - erasuresBefore, true);
    }

    private String anyKey(Random random) {
        return model.keys().get(random.nextInt(model.keys().size()));
    }

    private static String asArray(String key) {
        return Json.parse(key).valueStream().map(Json::write).collect(Collectors.joining(",", "[", "]"));
    }

    void edit(Settings settings) {
        model.edit(settings);
        startReaders(settings);
        product = product.repaired(settings);
        compareTables();
    }

    private void startReaders(Settings settings) {
        for (String topic : Pipeline.TOPICS) {
            readers.put(topic, OutputChecker.of(settings, topic.split("\\.")[0], topic.split("\\.")[1]));
        }
    }

    private void read(OutputRecord record) {
        written.add(record);
        int partition = Partitions.of(requireNonNull(record.entity()), 7);
        readers.get(record.topic()).accept(partition, requireNonNull(record.key()), record.value());
    }

    private void compareTables() {
        List<String> history = model.history();
        List<String> current = model.current();
        readers.forEach((topic, reader) -> {
            reader.checkComplete();
            List<String> expected = topic.startsWith("history") ? history : current;
            // The assertion that tells what differs is far slower.
            if (!reader.rows().equals(expected)) {
                assertThat(reader.rows()).as(topic).containsExactlyElementsOf(expected);
            }
        });
    }

    /** A reader sees that each record changes a row. With this, a change that changes no row writes nothing. */
    private void checkNoDetours(int changes) {
        Map<String, Long> writes = written.stream()
                .filter(record -> record.topic().endsWith("upsert"))
                .collect(Collectors.groupingBy(
                        record -> new String(requireNonNull(record.key()), UTF_8), Collectors.counting()));
        assertThat(writes.values())
                .as("a change writes a row at most once: %s", writes)
                .allMatch(count -> count <= changes);
    }

    private void checkErasures(int erasures, boolean oneChange) {
        checkErasedNotes();
        if (timed) {
            return; // The model does not count when an erase has its effect.
        }
        List<String> log = valuesOf("history.retract");
        long announced =
                log.stream().filter(value -> value.contains("\"ERASE\"")).count();
        assertThat(announced).as("ERASE records").isBetween((long) Math.min(erasures, 1), (long) erasures);
        if (erasures == 1 && oneChange) {
            assertThat(log)
                    .as("what an erase takes back is bare, for later versions too")
                    .filteredOn(value -> value.contains("\"DELETE\""))
                    .noneMatch(value -> value.matches("(?s).*\"(tier|name|note|home)\":.*"));
        }
    }

    private void checkErasedNotes() {
        Set<String> erased = model.erasedNotes();
        List<String> stored = Events.notesIn(product.storedBytes());
        assertThat(stored).as("erased notes in state").noneMatch(erased::contains);
        assertThat(stored)
                .as("other notes can be found in state, so the search is not blind")
                .containsAll(Events.notesIn(
                        String.join("", readers.get("current.upsert").rows())));
        for (String topic : Pipeline.TOPICS) {
            assertThat(Events.notesIn(String.join("", valuesOf(topic))))
                    .as("erased notes written to %s", topic)
                    .noneMatch(erased::contains);
        }
    }

    private List<String> valuesOf(String topic) {
        return written.stream()
                .filter(record -> record.topic().equals(topic) && record.value() != null)
                .map(record -> new String(requireNonNull(record.value()), UTF_8))
                .toList();
    }
}
