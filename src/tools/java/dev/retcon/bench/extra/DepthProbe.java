package dev.retcon.bench.extra;

import dev.retcon.bench.workload.Attribute;
import dev.retcon.bench.workload.Event;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.engine.timeline.report.Corrections;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one key a history, and then times changes to it, each in a batch of its own.
 *
 * @param changing whether each step changes an attribute, or repeats its value
 */
record DepthProbe(Order order, boolean changing, int storedSteps, int timedChanges) implements Serializable {
    private static final Timeline TIMELINE = new Timeline(Rules.DEFAULT);
    private static final int LOAD_BATCH = 1000;
    private static final int STEPS_LATE = 3;

    /** How the timed changes arrive. */
    enum Order {
        IN_ORDER("in order"),
        LATE("a few steps late"),
        NEWEST_FIRST("newest first");

        private final String words;

        Order(String words) {
            this.words = words;
        }
    }

    String subject() {
        return order.words + (changing ? ", steps change something" : ", steps change nothing");
    }

    int depth() {
        return order == Order.NEWEST_FIRST ? timedChanges : storedSteps;
    }

    long nanos(PageStore store) {
        VersionCount versions = new VersionCount();
        for (int from = 0; from < storedSteps; from += LOAD_BATCH) {
            List<Change> batch = new ArrayList<>();
            IntStream.range(from, Math.min(from + LOAD_BATCH, storedSteps)).forEach(step -> batch.add(change(step)));
            TIMELINE.apply(store, batch, versions);
        }
        long nanos = 0;
        int steps = storedSteps;
        for (int i = 0; i < timedChanges; i++) {
            if (order == Order.LATE) {
                // What overtakes the timed change comes off the clock, in one batch.
                List<Change> ahead = IntStream.rangeClosed(steps + 1, steps + STEPS_LATE)
                        .mapToObj(this::change)
                        .toList();
                TIMELINE.apply(store, ahead, versions);
            }
            List<Change> timed = List.of(change(order == Order.NEWEST_FIRST ? timedChanges - 1 - i : steps));
            long start = System.nanoTime();
            TIMELINE.apply(store, timed, versions);
            nanos += System.nanoTime() - start;
            steps += order == Order.LATE ? STEPS_LATE + 1 : 1;
        }
        if (versions.count != (changing ? steps : 1)) {
            throw new IllegalStateException(this + " gave " + versions.count + " versions for " + steps + " steps");
        }
        return nanos;
    }

    private Change change(int step) {
        int attributes = Attribute.ALL.size();
        Attribute attribute = changing ? Attribute.ALL.get(step % attributes) : Attribute.STATUS;
        Literal value = Literal.ofText(attribute.value(0, changing ? step / attributes : 0));
        Position position = new Position(
                Event.timeOf(step) * 1000, 0, List.of(), new LogPlace(new InputId("input", 0), 0, step, 0));
        return new Change(position, Change.Kind.PARTIAL, Patch.of(Map.of(attribute.column(), value)), null);
    }

    private static final class VersionCount implements Corrections {
        private int count;

        @Override
        public void history(@Nullable Version before, @Nullable Version after, Cause cause) {
            count += (after == null ? 0 : 1) - (before == null ? 0 : 1);
        }

        @Override
        public void current(@Nullable Row before, @Nullable Row after, Cause cause) {}

        @Override
        public void forgot(long time, Cause cause) {}
    }
}
