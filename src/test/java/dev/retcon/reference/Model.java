package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.reference.Fact.Effect;
import dev.retcon.reference.Fold.Span;
import dev.retcon.reference.Scale.Moment;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that a set of good records must give. Rows are exact JSON text, and sorted as text. */
public final class Model {
    private final Map<String, List<Fact>> factsByKey = new HashMap<>();
    private final Map<String, List<Span>> folded = new HashMap<>();
    private final TableEnds ends = new TableEnds();
    private Settings settings;
    private int erasures;
    private Instant now = Instant.MAX;

    public Model(Settings settings) {
        this.settings = settings;
    }

    public void add(Logged record) {
        JsonNode value = Json.parse(record.json());
        List<JsonNode> events = value.isArray() ? value.valueStream().toList() : List.of(value);
        for (JsonNode input : settings.inputs()) {
            if (input.path("topic").asText().equals(record.topic())) {
                for (int element = 0; element < events.size(); element++) {
                    read(input, record, element, events.get(element))
                            .forEach(fact -> add(fact, settings.sequenceWins(input)));
                }
            }
        }
    }

    /** Forgets the records, of one key or without one of all, but for their erases. What they have moved stays moved. */
    public void undo(Predicate<Logged> records, @Nullable String key) {
        factsByKey.forEach((each, facts) -> facts.removeIf(fact ->
                fact.effect() != Effect.ERASE && records.test(fact.record()) && (key == null || key.equals(each))));
        ends.undo(records, key);
        folded.clear();
    }

    /** An erase by command. The key is the JSON object of its columns, and the time is as an event would give it. */
    public void erase(String key, String time) {
        erase(key, time, now.equals(Instant.MAX) ? 0 : now.toEpochMilli());
    }

    /** The same, given at this epoch millisecond. */
    public void erase(String key, String time, long arrival) {
        Moment until = settings.scale().read(Json.parse(time), ZoneOffset.UTC);
        add(
                new Fact(
                        (ObjectNode) Json.parse(key),
                        until,
                        null,
                        List.of(),
                        new Logged("", 0, 0, arrival, ""),
                        0,
                        Effect.ERASE,
                        Json.object()),
                Duration.ZERO);
    }

    /** Until this is called, nothing waits. */
    public void setClock(long millis) {
        now = Instant.ofEpochMilli(millis);
        folded.clear();
    }

    /** Those that have been heard of, each as the JSON object of its columns. */
    public List<String> keys() {
        return factsByKey.keySet().stream().sorted().toList();
    }

    /** Derives the tables under other settings from what has been read, as a repair does. */
    public void edit(Settings edited) {
        settings = edited;
        folded.clear();
    }

    public List<String> history() {
        return spans().map(new RowLayout(settings)::history).sorted().toList();
    }

    public List<String> current() {
        return spans().filter(span -> span.end() == null)
                .map(new RowLayout(settings)::current)
                .sorted()
                .toList();
    }

    /** How many erases so far reached further than all earlier ones of their key. */
    public int erasures() {
        return erasures;
    }

    /** The notes of {@link Events} that only erased changes held. */
    public Set<String> erasedNotes() {
        Set<String> notes = new HashSet<>();
        factsByKey.values().forEach(facts -> notes.addAll(notesOf(facts)));
        factsByKey
                .values()
                .forEach(facts ->
                        notes.removeAll(notesOf(Fold.surviving(new Dated(settings, now).kept(facts), settings))));
        return notes;
    }

    private static Set<String> notesOf(List<Fact> facts) {
        Set<String> notes = new HashSet<>();
        facts.forEach(fact -> notes.add(fact.fields().path("note").asText("")));
        notes.remove("");
        return notes;
    }

    private List<Fact> read(JsonNode input, Logged record, int element, JsonNode event) {
        return switch (input.path("format").asText("json")) {
            case "debezium" -> VendorFacts.debezium(input, record, event);
            case "salesforce" -> VendorFacts.salesforce(record, event);
            default -> new PlainFacts(settings, input).read(record, element, event);
        };
    }

    /** The latest time, within reach, of the facts that came before in the partition and have a lower sequence. */
    private static Fact moved(Fact fact, List<Fact> earlier, Duration reach) {
        Moment latest = fact.time();
        for (Fact other : earlier) {
            if (!reach.isZero()
                    && other.record().topic().equals(fact.record().topic())
                    && other.record().partition() == fact.record().partition()
                    && Fact.compareSequences(other.sequence(), fact.sequence()) < 0
                    && other.time().isAfter(latest)
                    && !other.time().exact().isAfter(fact.time().exact().plus(reach))) {
                latest = other.time();
            }
        }
        return fact.at(latest);
    }

    private void add(Fact sent, Duration reach) {
        if (sent.effect() == Effect.END) {
            ends.add(sent);
            folded.clear();
            return;
        }
        if (sent.effect() == Effect.LISTED) {
            ends.addRow(sent);
        }
        String key = Json.write(sent.key());
        List<Fact> facts = factsByKey.computeIfAbsent(key, unused -> new ArrayList<>());
        Fact fact = moved(sent, facts, reach);
        if (fact.effect() == Effect.ERASE
                && facts.stream().noneMatch(old -> old.effect() == Effect.ERASE && Fold.covers(old, fact, settings))) {
            erasures++;
        }
        facts.add(fact);
        folded.remove(key);
    }

    private Stream<Span> spans() {
        factsByKey.forEach((key, facts) -> folded.computeIfAbsent(key, unused -> {
            ends.moveRows(key, facts, settings);
            Dated dated = new Dated(settings, now);
            return Fold.of(dated.due(ends.addedTo(key, dated.due(facts), settings)), settings);
        }));
        return folded.values().stream().flatMap(List::stream);
    }
}
