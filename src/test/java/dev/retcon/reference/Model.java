package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.reference.Fact.Effect;
import dev.retcon.reference.Fold.Span;
import dev.retcon.reference.Scale.Moment;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that a set of good records must give. Rows are exact JSON text, and sorted as text. */
public final class Model {
    private final Map<String, List<Fact>> factsByKey = new HashMap<>();

    /** What each key's facts give. An entry is dropped when they change. */
    private final Map<String, Folded> folded = new HashMap<>();

    private final Map<String, Forgetting> forgotten = new HashMap<>();
    /** The notes of erased changes that were sent again and then undone. The retract log rightly keeps those. */
    private final Set<String> sentAgain = new HashSet<>();

    private final TableEnds ends = new TableEnds();
    private final Merges merges = new Merges();
    private final Prunes prunes;

    private Settings settings;
    private int erasures;
    private boolean hasEnds;
    private boolean hasMerges;
    private Instant now = Instant.MAX;

    public Model(Settings settings) {
        this(settings, new Prunes());
    }

    private Model(Settings settings, Prunes prunes) {
        this.settings = settings;
        this.prunes = prunes;
    }

    /** A model that has read nothing, for a rebuild. It has the same horizon. */
    public Model afresh() {
        prunes.loosenStarts(factsByKey.keySet());
        if (hasMovingEnds()) {
            factsByKey.keySet().forEach(prunes::loosenValues);
        }
        Model fresh = new Model(settings, prunes);
        fresh.sentAgain.addAll(sentAgain);
        return fresh;
    }

    public Survivors survivors() {
        return new Survivors(factsByKey, forgotten, new Dated(settings, now));
    }

    public Prunes prunes() {
        return prunes;
    }

    /** @param time as an event would give it
     * @param given in epoch milliseconds */
    public void prune(String time, long given) {
        Map<String, List<Fact>> counting = new HashMap<>();
        factsByKey.forEach((key, facts) -> counting.put(key, counting(key, facts, new Dated(settings, now))));
        long step = settings.scale().read(Json.parse(time), ZoneOffset.UTC).step();
        prunes.raise(new Prunes.Horizon(Math.max(step, prunes.horizon().step()), given), counting, settings);
        folded.clear();
    }

    /** After a rebuild that could not read these records again. Under an edit, their keys' other records may now mean something else. */
    public void loosenKeysOf(Predicate<Logged> expired, boolean edited) {
        factsByKey.forEach((key, facts) -> {
            if (facts.stream().anyMatch(fact -> expired.test(fact.record()))) {
                prunes.loosenPrunedNotes(key);
                if (edited) {
                    prunes.loosenValues(key);
                }
            }
        });
    }

    /** The rows of this model or of the product, without what may differ under a horizon. */
    public List<String> comparable(List<String> rows) {
        return prunes.comparable(rows, settings);
    }

    /** Notes that a prune must have taken out of the state. */
    public Set<String> prunedNotes() {
        return folded().flatMap(key -> key.prunedNotes().stream()).collect(Collectors.toSet());
    }

    public void add(Logged record) {
        add(record, settings);
    }

    /** A record that was read under other settings than the table has now. */
    public void add(Logged record, Settings readWith) {
        for (JsonNode input : readWith.inputs()) {
            if (input.path("topic").asText().equals(record.topic())) {
                Fact.allIn(record, readWith, input).forEach(fact -> add(fact, settings.sequenceWins(input)));
            }
        }
    }

    /** Forgets the records, of one key or without one of all, but for their erases. What they have moved stays moved. */
    public void undo(Predicate<Logged> records, @Nullable String key) {
        undo(records, key, prunes.horizon());
    }

    /** The same for an undo that was given under an earlier horizon. It spares what was compacted by then. */
    public void undo(Predicate<Logged> records, @Nullable String key, Prunes.Horizon then) {
        factsByKey.forEach((each, facts) -> {
            sentAgain.addAll(Fact.notesSentAgain(facts, survivors().of(each), records));
            facts.stream()
                    .filter(fact -> records.test(fact.record()) && !then.spares(fact))
                    .forEach(prunes::noteUndone);
            if ((key == null || key.equals(each))
                    && facts.removeIf(fact ->
                            fact.effect() != Effect.ERASE && records.test(fact.record()) && !then.spares(fact))) {
                folded.remove(each);
            }
        });
        merges.undo(fact -> records.test(fact.record()) && !then.spares(fact), key);
        ends.undo(fact -> records.test(fact.record()) && !then.spares(fact), key);
        if (hasEnds) {
            folded.clear();
        }
    }

    /** Whether a truncate may have moved a change, which takes it out of one place and puts it into another. */
    public boolean hasMovingEnds() {
        return hasEnds && settings.anySequenceWins();
    }

    /** Whether a merge may have passed an erase on, here or in a table whose erases this one has taken over. */
    public boolean hasMerges() {
        return hasMerges;
    }

    /** Takes over the other model's commands, and the erases that these records have given there, as far as they reach. */
    public void addErasesOf(Model other, Predicate<Logged> records) {
        other.factsByKey.values().stream()
                .flatMap(List::stream)
                .filter(fact -> fact.effect() == Effect.ERASE)
                .filter(erase ->
                        records.test(erase.record()) || erase.record().topic().isEmpty() || erase.movedFrom() != null)
                .toList()
                .forEach(erase -> add(erase, Duration.ZERO));
        other.forgotten.forEach((key, said) -> forgotten.merge(key, said, Forgetting::and));
        hasMerges |= other.hasMerges;
        folded.clear();
    }

    /** A rebuild may move a change back under an erase that had spared it. The retract log rightly has its note. */
    public void excuseNotesKeptBy(Model old) {
        if (settings.anySequenceWins()) {
            Set<String> erased = erasedNotes();
            old.folded()
                    .flatMap(key -> key.keptNotes().stream())
                    .filter(erased::contains)
                    .forEach(sentAgain::add);
            folded.clear();
        }
    }

    /**
     * An erase by command without a time. Both times are epoch milliseconds.
     *
     * @param present up to which it erases, on a clock
     * @param given up to which it takes all that has arrived
     */
    public void forget(String key, boolean blocks, long present, long given) {
        forgotten.put(key, survivors().saidOf(key).erasing(given, blocks));
        folded.remove(key);
        if (settings.scale() != Scale.NUMBER) {
            ZoneId zone = ZoneId.of(settings.inputs().get(0).path("time_zone").asText("UTC"));
            add(
                    Fact.command(key, settings.scale().read(Json.parse(String.valueOf(present)), zone), given),
                    Duration.ZERO);
        }
        meetCommands();
    }

    public void unblock(String key) {
        forgotten.computeIfPresent(key, (same, said) -> said.unblocking(now.toEpochMilli()));
        folded.remove(key);
    }

    /** The commands meet what has been read. What they have once taken counts for their reach, even if it is undone later. */
    public void meetCommands() {
        for (String key : List.copyOf(forgotten.keySet())) {
            Forgetting before = forgotten.get(key);
            Forgetting after = before.having(survivors().factsOf(key), settings.scale());
            if (!after.equals(before)) {
                forgotten.put(key, after);
                folded.remove(key);
                if (settings.scale() == Scale.NUMBER) {
                    add(Fact.command(key, after.newest(), after.tookAllUpTo()), Duration.ZERO);
                }
            }
        }
        followMerges();
    }

    /** An erase by command. The key is the JSON object of its columns, and the time is as an event would give it. */
    public void erase(String key, String time) {
        erase(key, time, now.equals(Instant.MAX) ? 0 : now.toEpochMilli());
    }

    /** The same, given at this epoch millisecond. */
    public void erase(String key, String time, long arrival) {
        Moment until = settings.scale().read(Json.parse(time), ZoneOffset.UTC);
        add(Fact.command(key, until, arrival), Duration.ZERO);
        followMerges();
    }

    /** Until this is called, nothing waits. Returns whether something has come due. */
    public boolean setClock(long millis) {
        Instant before = now;
        now = Instant.ofEpochMilli(millis);
        return folded.values().removeIf(key -> now.isBefore(before) || !now.isBefore(key.holdsUntil()));
    }

    /** Those that have been heard of, each as the JSON object of its columns. */
    public List<String> keys() {
        return factsByKey.keySet().stream().sorted().toList();
    }

    /** Derives the tables under other settings from what has been read, as a repair does. */
    public void edit(Settings edited) {
        settings = edited;
        prunes.loosenStarts(factsByKey.keySet());
        folded.clear();
    }

    public List<String> history() {
        return folded().flatMap(key -> key.history().stream()).sorted().toList();
    }

    public List<String> current() {
        return folded().flatMap(key -> key.current().stream()).sorted().toList();
    }

    /** How many erases so far reached further than all earlier ones of their key. */
    public int erasures() {
        return erasures;
    }

    /** The notes of {@link Events} that only erased changes held. */
    public Set<String> erasedNotes() {
        Set<String> notes = new HashSet<>();
        folded().forEach(key -> notes.addAll(key.erasedNotes()));
        folded().forEach(key -> notes.removeAll(key.keptNotes()));
        return notes;
    }

    private void add(Fact sent, Duration reach) {
        if (sent.effect() == Effect.END) {
            ends.add(sent);
            hasEnds = true;
            folded.clear();
            return;
        }
        if (sent.effect() == Effect.TOOK_IN) {
            merges.add(sent);
            hasMerges = true;
            return;
        }
        if (sent.effect() == Effect.LISTED) {
            ends.addRow(sent);
        }
        String key = Json.write(sent.key());
        List<Fact> facts = factsByKey.computeIfAbsent(key, unused -> new ArrayList<>());
        Fact fact = reach.isZero() ? sent : sent.movedBehind(survivors().unforgotten(key), reach);
        if (fact.effect() == Effect.ERASE
                && facts.stream().noneMatch(old -> old.effect() == Effect.ERASE && Fold.covers(old, fact, settings))) {
            erasures++;
        }
        facts.add(fact);
        folded.remove(key);
    }

    private void followMerges() {
        merges.follow(survivors()::factsOf, settings, erase -> add(erase, Duration.ZERO));
    }

    private Stream<Folded> folded() {
        factsByKey.forEach((key, facts) -> folded.computeIfAbsent(key, unused -> fold(key, facts)));
        return folded.values().stream();
    }

    private List<Fact> counting(String key, List<Fact> all, Dated dated) {
        ends.moveRows(key, all, settings);
        List<Fact> counting = dated.due(ends.addedTo(key, dated.due(survivors().unforgotten(key)), settings));
        prunes.see(key, counting, settings);
        return counting;
    }

    private Folded fold(String key, List<Fact> facts) {
        Dated dated = new Dated(settings, now);
        List<Span> spans = Fold.of(counting(key, facts, dated), settings).stream()
                .filter(span ->
                        span.end() == null || span.end() > prunes.horizon().step())
                .toList();
        List<Fact> surviving = survivors().of(key);
        Set<String> kept = Fact.notesOf(surviving);
        Set<String> erased = Fact.notesOf(facts);
        erased.removeAll(kept);
        erased.removeAll(sentAgain);
        erased.removeIf(prunes::isHalfUndone);
        if (prunes.any()
                && facts.stream().anyMatch(fact -> fact.effect() == Effect.ERASE && fact.movedFrom() != null)) {
            erased.clear(); // What moves the erase in the model may have been pruned.
        }
        return new Folded(
                spans,
                new RowLayout(settings),
                erased,
                kept,
                prunes.replacedNotes(key, surviving, settings),
                dated.nextDue(Stream.concat(facts.stream(), ends.records())));
    }
}
