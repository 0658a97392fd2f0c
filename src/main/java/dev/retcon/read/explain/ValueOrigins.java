package dev.retcon.read.explain;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.model.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which change gave one column each of its values. Sending a value again that the row has gives nothing. */
final class ValueOrigins {
    private final Replay replay;
    private final String column;
    private final NavigableMap<Long, Optional<Change>> byTime = new TreeMap<>();

    /** Empty where the table has one source. */
    private final List<ValueOrigins> bySource = new ArrayList<>();

    /** A restore brings back a value that an earlier step set. */
    private final Map<Literal, Change> lastToSet = new HashMap<>();

    ValueOrigins(Replay replay, String column) {
        this.replay = replay;
        this.column = column;
        for (int source = 0;
                replay.sources().anyNamed() && source < replay.sources().names().size();
                source++) {
            bySource.add(new ValueOrigins(replay.ofSource(source), column));
        }
        replay.steps().forEach(this::take);
    }

    /** Empty where no record has named the column. */
    Optional<Change> of(Version version) {
        return at(replay.lastStepOf(version));
    }

    private Optional<Change> at(long time) {
        Map.Entry<Long, Optional<Change>> giver = byTime.floorEntry(time);
        return giver == null ? Optional.empty() : giver.getValue();
    }

    private void take(long time, List<Change> step) {
        for (int i = step.size() - 1; i >= 0; i--) {
            if (step.get(i).patch().get(column) instanceof Literal value) {
                lastToSet.put(value, step.get(i));
            }
        }
        Value value = Effect.valueOf(replay.rowAt(time), column);
        if (replay.rowBefore(time) == null || !Objects.equals(value, Effect.valueOf(replay.rowBefore(time), column))) {
            byTime.put(time, ofBestSource(time).or(() -> giver(value, step)));
        }
    }

    /** Several sources may have sent the same value, and the row has it from one. */
    private Optional<Change> ofBestSource(long time) {
        return IntStream.range(0, bySource.size())
                .boxed()
                .filter(source -> Effect.valueOf(bySource.get(source).replay.rowAt(time), column) != null)
                .reduce((one, other) -> replay.sources().outranks(one, other, column) ? one : other)
                .flatMap(source -> bySource.get(source).at(time));
    }

    private Optional<Change> giver(@Nullable Value value, List<Change> step) {
        return Optional.ofNullable(value instanceof Literal literal ? lastToSet.get(literal) : null)
                .or(() -> last(step, change -> change.patch().get(column) != null))
                .or(() -> last(step, change -> change.kind() != Change.Kind.PARTIAL && Effect.counts(change)));
    }

    private static Optional<Change> last(List<Change> step, Predicate<Change> fits) {
        return step.stream().filter(fits).reduce((one, other) -> other);
    }
}
