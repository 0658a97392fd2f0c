package dev.retcon.reference;

import java.util.ArrayList;
import java.util.List;

/** The erases that earlier tables had when a table was added. They keep its records out before {@code sequence_wins} can move them. */
final class Legacy {
    private final List<Fact> erases = new ArrayList<>();
    private long arrivedBy;

    void add(List<Fact> earlier, long lastArrival) {
        erases.addAll(earlier);
        arrivedBy = lastArrival;
    }

    boolean omits(Fact fact, Settings settings) {
        return fact.effect() != Fact.Effect.ERASE
                && fact.record().timestamp() <= arrivedBy
                && erases.stream()
                        .anyMatch(erase -> erase.key().equals(fact.key()) && Fold.covers(erase, fact, settings));
    }
}
