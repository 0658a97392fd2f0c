package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.reference.Fact.Effect;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table's horizon, and the manual's exceptions to it. The {@link Model} keeps every fact, so this says for which keys the
 * product may differ from it, and how.
 */
public final class Prunes {
    private static final List<String> FOLLOWING_THE_START =
            List.of("valid_from", "version_id", "_source", "_loaded_at", "_changed");

    private Horizon horizon = Horizon.NONE;

    /** By key, the facts up to the horizon that the last prune has met. */
    private final Map<String, Set<Fact>> met = new HashMap<>();

    /** By key, the ends up to the horizon that it has had since the first prune. */
    private final Map<String, Set<Fact>> endsMet = new HashMap<>();

    /** The records of the restores that the first prune has met. */
    private final Set<Logged> earlyRestores = new HashSet<>();

    /** The notes of extracts' rows that an undo has met. It spares such a row at its own time if that is compacted. */
    private final Set<String> halfUndone = new HashSet<>();

    private final Set<String> startMayDiffer = new HashSet<>();
    private final Set<String> valuesMayLack = new HashSet<>();
    private final Set<String> valuesMayStay = new HashSet<>();

    /** The time up to which a prune reaches, and when it was given. */
    public record Horizon(long step, long given) {
        public static final Horizon NONE = new Horizon(Long.MIN_VALUE, Long.MIN_VALUE);

        boolean compacts(Fact fact) {
            return fact.time().step() <= step && fact.record().timestamp() <= given;
        }

        /** Whether an undo leaves it. The end of an imported row goes with its row. */
        boolean spares(Fact fact) {
            return compacts(
                    fact.at(Objects.requireNonNullElse(fact.endOf(), fact).ownTime()));
        }
    }

    public Horizon horizon() {
        return horizon;
    }

    public boolean any() {
        return !horizon.equals(Horizon.NONE);
    }

    void raise(Horizon later, Map<String, List<Fact>> counting, Settings settings) {
        if (!any()) {
            counting.values().stream()
                    .flatMap(List::stream)
                    .filter(fact -> fact.effect() == Effect.RESTORE)
                    .forEach(fact -> earlyRestores.add(fact.record()));
        }
        horizon = later;
        counting.forEach((key, facts) -> {
            met.put(key, reachingBack(facts));
            see(key, facts, settings);
        });
    }

    /** Is shown a key's facts whenever they have changed. */
    void see(String key, List<Fact> facts, Settings settings) {
        if (!any()) {
            return;
        }
        Set<Fact> old = reachingBack(facts);
        if (!old.equals(met.getOrDefault(key, Set.of()))) {
            startMayDiffer.add(key);
            if (settings.anySequenceWins()
                    || old.stream().anyMatch(fact -> fact.record().json().contains("\"diff\":"))) {
                // What a prune has dropped moves nothing, and a text diff that it has applied stays applied.
                valuesMayLack.add(key);
            }
            if (old.stream().filter(fact -> fact.effect() == Effect.END).count() > 1
                    && facts.stream().anyMatch(fact -> fact.effect() == Effect.RESTORE)) {
                // Only the last end is left to hide the values of a late change from a restore.
                valuesMayLack.add(key);
            }
        }
        if (facts.stream()
                .anyMatch(fact -> fact.movedFrom() != null
                        && fact.effect() == Effect.END
                        && fact.ownTime().step() <= horizon.step())) {
            // A truncate that a prune has met no longer moves.
            valuesMayLack.add(key);
        }
        Set<Fact> seen = met.getOrDefault(key, Set.of());
        if (old.stream()
                .anyMatch(
                        late -> !seen.contains(late) && old.stream().anyMatch(other -> isBoundToPruned(late, other)))) {
            valuesMayLack.add(key);
        }
        if (dropsWaitingChangeOf(seen, facts, settings) || hasLateChangeBeforeListing(old, seen, facts)) {
            valuesMayLack.add(key);
        }
        Set<Fact> ends = endsMet.computeIfAbsent(key, first -> new HashSet<>());
        old.stream().filter(fact -> fact.effect() == Effect.END).forEach(ends::add);
        if (!old.containsAll(ends)) {
            // A late row has taken away an extract's end, and so acts as a restore.
            valuesMayLack.add(key);
        }
        if (old.stream().anyMatch(fact -> fact.endReason() != null)
                && facts.stream()
                        .anyMatch(fact -> fact.effect() == Effect.RESTORE && !earlyRestores.contains(fact.record()))) {
            valuesMayLack.add(key);
        }
    }

    void noteUndone(Fact fact) {
        if (any() && fact.effect() == Effect.LISTED) {
            halfUndone.addAll(Events.notesIn(fact.record().json()));
        }
    }

    boolean isHalfUndone(String note) {
        return halfUndone.contains(note);
    }

    /** After an edit or a rebuild. */
    void loosenStarts(Collection<String> keys) {
        if (any()) {
            startMayDiffer.addAll(keys);
        }
    }

    /** After a rebuild that may have made something else of the key's records. */
    void loosenValues(String key) {
        if (any()) {
            valuesMayLack.add(key);
        }
    }

    /** After a rebuild that could not read all of the key's records again. What had replaced an old value may be gone. */
    void loosenPrunedNotes(String key) {
        if (any()) {
            valuesMayStay.add(key);
        }
    }

    /** The rows without what the exceptions leave open, in order. */
    List<String> comparable(List<String> rows, Settings settings) {
        if (!any()) {
            return rows;
        }
        List<String> left = new ArrayList<>();
        for (String text : rows) {
            ObjectNode row = (ObjectNode) Json.parse(text);
            String key = Json.write(row.deepCopy().retain(settings.key()));
            JsonNode from = row.get(settings.validFrom());
            if (startMayDiffer.contains(key)
                    && (from == null || settings.scale().step(from) <= horizon.step())) {
                FOLLOWING_THE_START.stream()
                        .flatMap(column -> Stream.ofNullable(settings.nameOf(column)))
                        .forEach(row::remove);
                row.remove(settings.keepFirst());
                String validTo = settings.nameOf("valid_to");
                if (settings.lastSeen()
                        && validTo != null
                        && row.hasNonNull(validTo)
                        && settings.scale().step(row.get(validTo)) <= horizon.step()) {
                    row.remove(validTo);
                }
            }
            if (!valuesMayLack.contains(key)) {
                left.add(Json.write(row));
            }
        }
        Collections.sort(left);
        return left;
    }

    /** The notes that a later note of the same source has replaced before the horizon. Imported rows and restores may keep more. */
    Set<String> replacedNotes(String key, List<Fact> surviving, Settings settings) {
        if (!any() || valuesMayLack.contains(key) || valuesMayStay.contains(key)) {
            return Set.of();
        }

        Set<String> replaced = new HashSet<>();
        Set<String> needed = new HashSet<>();
        Set<String> sourcesWithLaterNote = new HashSet<>();
        for (Fact fact : surviving.stream().sorted(Fact.ORDER.reversed()).toList()) {
            JsonNode note = fact.fields().path("note");
            if (note.isTextual() && fact.endReason() == null) {
                boolean old = horizon.compacts(fact)
                        && !settings.inputOf(fact.record().topic()).has("until");
                (old
                                        && !sourcesWithLaterNote.add(
                                                settings.sourceOf(fact.record().topic()))
                                ? replaced
                                : needed)
                        .add(note.asText());
            }
        }
        replaced.removeAll(needed);
        return replaced;
    }

    /**
     * Whether the late fact's effect rests on what a prune may have dropped. One of two imported rows can revise the other, and a
     * row of an extract leaves the key to the ends of earlier extracts.
     */
    private static boolean isBoundToPruned(Fact late, Fact other) {
        boolean revises = !other.equals(late)
                && other.time().equals(late.time())
                && (late.lastSeen() != null || other.lastSeen() != null);
        return revises
                || (late.effect() == Effect.LISTED
                        && other.effect() == Effect.END
                        && late.time().isAfter(other.time()));
    }

    /** A job that is far behind may have compacted a change which an erase then finds to have been waiting. */
    private static boolean dropsWaitingChangeOf(Set<Fact> seen, List<Fact> facts, Settings settings) {
        return settings.waits()
                && facts.stream()
                        .filter(erase -> erase.effect() == Effect.ERASE && !seen.contains(erase))
                        .anyMatch(erase -> seen.stream()
                                .anyMatch(old -> old.effect() != Effect.ERASE
                                        && old.time().isAfter(erase.time())
                                        && old.time()
                                                .exact()
                                                .isAfter(Instant.ofEpochMilli(
                                                        erase.record().timestamp()))));
    }

    /**
     * Whether a late change lies before an extract that lacked the key, and a later one lists the key with a row from after
     * the horizon. Only that one is left, so nothing ends the late change until that row.
     */
    private boolean hasLateChangeBeforeListing(Set<Fact> old, Set<Fact> seen, List<Fact> facts) {
        return old.stream().filter(late -> !seen.contains(late)).anyMatch(late -> old.stream()
                        .anyMatch(
                                end -> end.effect() == Effect.END && end.time().isAfter(late.time())))
                && old.stream()
                        .filter(listed -> listed.effect() == Effect.LISTED)
                        .anyMatch(listed -> facts.stream()
                                .anyMatch(row -> row.record().equals(listed.record())
                                        && row.time().step() > horizon.step()));
    }

    private Set<Fact> reachingBack(List<Fact> facts) {
        return facts.stream()
                .filter(fact -> fact.effect() == Effect.ERASE || fact.time().step() <= horizon.step())
                .collect(Collectors.toSet());
    }
}
