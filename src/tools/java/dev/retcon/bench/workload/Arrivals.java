package dev.retcon.bench.workload;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * A workload's events in the order in which they reach Kafka, the same on every run. A late event is one that arrives
 * behind a later change of its own key. Call {@link #preload} first, and each method once.
 */
public final class Arrivals {
    private static final long SEED = 20_250_326;
    private static final double LATE_SHARE = 0.1;
    /** Once overtaken, a late event waits for up to this share of the whole input. */
    private static final double LONGEST_WAIT = 0.05;

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final Map<Integer, List<Event>> held = new HashMap<>();
    private final Workload workload;
    private final int keys;
    private final Population population;

    private record Waiting(long until, Event event) {}

    public Arrivals(Workload workload, double scale) {
        this.workload = workload;
        this.keys = workload.keys(scale);
        this.population = workload.shape().population(keys, random);
    }

    public int measuredCount() {
        return keys * workload.eventsPerKey();
    }

    /** What is in state before the clock starts. A key whose measured event is late has the one after it, too. */
    public void preload(Consumer<Event> out) {
        if (workload != Workload.COLD) {
            return;
        }
        for (int key : shuffledKeys()) {
            out.accept(population.next(key));
            if (random.nextDouble() < LATE_SHARE) {
                held.put(key, List.of(population.next(key)));
                out.accept(population.next(key));
            }
        }
    }

    public void measured(Consumer<Event> out) {
        if (workload != Workload.COLD) {
            interleave(out);
            return;
        }
        for (int key : shuffledKeys()) {
            List<Event> late = held.remove(key);
            out.accept(late == null ? population.next(key) : late.get(0));
        }
    }

    private void interleave(Consumer<Event> out) {
        int perKey = workload.eventsPerKey();
        // A key's first and last events are never late, so the others make up for them.
        double lateChance = LATE_SHARE * perKey / (perKey - 2);
        int longestWait = 1 + (int) (measuredCount() * LONGEST_WAIT);
        Queue<Waiting> overtaken = new PriorityQueue<>(Comparator.comparingLong(Waiting::until));
        for (int key : shuffledKeys()) {
            Event event = population.next(key);
            int step = population.steps(key);
            if (step > 1 && step < perKey && random.nextDouble() < lateChance) {
                held.computeIfAbsent(key, unused -> new ArrayList<>()).add(event);
                continue;
            }
            out.accept(event);
            for (Event late : held.getOrDefault(key, List.of())) {
                overtaken.add(new Waiting((long) event.number() + random.nextInt(longestWait), late));
            }
            held.remove(key);
            while (!overtaken.isEmpty() && overtaken.element().until() <= event.number()) {
                out.accept(overtaken.remove().event());
            }
        }
        while (!overtaken.isEmpty()) {
            out.accept(overtaken.remove().event());
        }
    }

    /** Each key as often as it has events. */
    private int[] shuffledKeys() {
        int[] order = new int[measuredCount()];
        for (int i = 0; i < order.length; i++) {
            int other = random.nextInt(i + 1);
            order[i] = order[other];
            order[other] = i % keys;
        }
        return order;
    }
}
