package dev.retcon.reference;

import dev.retcon.reference.Fact.Effect;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What erases have left of a {@link Model}'s facts, as it stands. Each key is the JSON object of its columns. */
public final class Survivors {
    private final Map<String, List<Fact>> factsByKey;
    private final Map<String, Forgetting> forgotten;
    private final Dated dated;
    private final Settings settings;

    Survivors(Map<String, List<Fact>> factsByKey, Map<String, Forgetting> forgotten, Dated dated) {
        this.factsByKey = factsByKey;
        this.forgotten = forgotten;
        this.dated = dated;
        settings = dated.settings();
    }

    /** Whether the key has anything from these records that no erase has taken. */
    public boolean holds(Predicate<Logged> records, String key) {
        return of(key).stream().anyMatch(fact -> records.test(fact.record()));
    }

    /** Whether erases have taken all that a record had said, which {@code sequence_wins} might move if it came again. */
    public boolean hasErasedMovable(Logged record) {
        if (!settings.topics().contains(record.topic())
                || settings.sequenceWins(settings.inputOf(record.topic())).isZero()
                || record.json().contains("truncate")) {
            return false;
        }
        List<String> about = factsByKey.keySet().stream()
                .filter(key ->
                        factsOf(key).stream().anyMatch(fact -> fact.record().equals(record)))
                .toList();
        return !about.isEmpty() && about.stream().noneMatch(key -> holds(record::equals, key));
    }

    /** Whether the commands without a time would take a record for its arrival, or for a block. */
    public boolean commandsTake(Logged record, Settings readWith) {
        return Fact.allIn(record, readWith, readWith.inputOf(record.topic())).stream()
                .allMatch(fact -> saidOf(Json.write(fact.key())).takes(fact, List.of(), settings));
    }

    /** Whether an erase has dropped a change of the key that was waiting, or has barred a row that may lie after the present. */
    public boolean lostTrackOf(String key) {
        List<Fact> facts = unforgotten(key);
        return dated.kept(facts).size() < facts.size()
                || ((hasCommandsOnNumbers() || settings.waits()) && saidOf(key).hasBarred(factsOf(key), settings));
    }

    /** Whether commands without a time have been given in a table of numbers, where their reach depends on what they meet. */
    public boolean hasCommandsOnNumbers() {
        return settings.scale() == Scale.NUMBER && !forgotten.isEmpty();
    }

    /** Whether a key has erases that arrived at different times, each of which drops what was waiting then. */
    public boolean hasRepeatedErases() {
        return factsByKey.values().stream()
                .anyMatch(facts -> facts.stream()
                                .filter(fact -> fact.effect() == Effect.ERASE)
                                .map(erase -> erase.record().timestamp())
                                .distinct()
                                .count()
                        > 1);
    }

    /** Whether {@code sequence_wins} has moved an erase behind another change. */
    public boolean hasMovedErases() {
        return factsByKey.values().stream()
                .flatMap(List::stream)
                .anyMatch(fact -> fact.effect() == Effect.ERASE && fact.movedFrom() != null);
    }

    /** Whether this table has unblocked a key that is still blocked or barred in the other. */
    public boolean liftsBlockOf(Survivors other) {
        return forgotten.keySet().stream().anyMatch(key -> saidOf(key).lifts(other.saidOf(key)));
    }

    List<Fact> of(String key) {
        return Fold.surviving(dated.kept(unforgotten(key)), settings);
    }

    /** The key's facts without those that commands without a time have taken. */
    List<Fact> unforgotten(String key) {
        Forgetting said = forgotten.get(key);
        List<Fact> facts = factsOf(key);
        if (said == null) {
            return facts;
        }
        List<Fact> kept = dated.kept(facts);
        return facts.stream().filter(fact -> !said.takes(fact, kept, settings)).toList();
    }

    List<Fact> factsOf(String key) {
        return factsByKey.getOrDefault(key, List.of());
    }

    Forgetting saidOf(String key) {
        return forgotten.getOrDefault(key, Forgetting.NONE);
    }
}
