package dev.retcon.simulation;

import dev.retcon.engine.timeline.Paging;
import dev.retcon.reference.Settings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that it takes to run a simulation in memory again: its first table, its page sizes and its operations. */
public record Script(Settings settings, Paging paging, List<Operation> operations) {
    /** The earliest time that {@link Events} gives an event. */
    static final Instant FIRST_TICK = Instant.parse("2020-03-01T00:00:00Z");

    /** A job under {@code future: wait} starts in the midst of the times that the events name, and any other long after. */
    public Simulation start() {
        long start = settings.waits() ? FIRST_TICK.toEpochMilli() : 1_750_000_000_000L;
        return new Simulation(new MemoryJob(paging), settings, start);
    }

    Optional<Throwable> failure() {
        try {
            operations.forEach(start()::run);
            return Optional.empty();
        } catch (AssertionError | RuntimeException failure) {
            return Optional.of(failure);
        }
    }

    /** Drops operations and makes them smaller, for as long as the script still fails. */
    Script shrunk() {
        Script smallest = this;
        for (Script before = null; !smallest.equals(before); ) {
            before = smallest;
            for (int i = smallest.operations.size() - 1; i >= 0; i--) {
                smallest = smallest.withSmaller(i);
            }
        }
        return smallest;
    }

    private Script withSmaller(int index) {
        Stream<List<Operation>> replacements = Stream.concat(
                Stream.of(List.of()), operations.get(index).smaller().stream().map(List::of));
        return replacements
                .map(replacement -> {
                    List<Operation> changed = new ArrayList<>(operations);
                    changed.remove(index);
                    changed.addAll(index, replacement);
                    return new Script(settings, paging, changed);
                })
                .filter(script -> script.failure().isPresent())
                .findFirst()
                .orElse(this);
    }

    @Override
    public String toString() {
        return operations.stream()
                .map(Operation::toString)
                .collect(Collectors.joining("\n  ", settings + "\n" + paging + "\n  ", ""));
    }
}
