package dev.retcon.read.known;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares what was once known of one key's past with what is known of it now. It compares values at each point of valid
 * time and not rows, so a version that was only cut in two, or got its end, restates nothing.
 *
 * <p>It walks along valid time, and holds only what has been said about the point that it has reached.
 */
public final class Restatements {
    private final long knownAt;
    private final long horizon;
    private final boolean forgotten;
    private final Consumer<Restatement> out;

    /** By the clock time from which it was known, the statement that starts last up to the point. It may have ended there. */
    private final NavigableMap<Long, Optional<Statement>> said = new TreeMap<>();

    private final NavigableSet<Long> ends = new TreeSet<>();

    /** By column, the restatements that may yet go on. */
    private final Map<String, Restatement> running = new HashMap<>();

    private long point = Long.MIN_VALUE;

    /**
     * @param horizon the valid time before which the past lies
     * @param forgotten whether an erase or a prune has removed statements, so that the lack of one tells nothing
     */
    public Restatements(long knownAt, long horizon, boolean forgotten, Consumer<Restatement> out) {
        this.knownAt = knownAt;
        this.horizon = horizon;
        this.forgotten = forgotten;
        this.out = out;
        said.put(knownAt, Optional.empty());
    }

    /** Takes the statements that were not withdrawn by the time {@code knownAt}, in the order of their starts. */
    public void add(Statement statement) {
        walkTo(statement.from());
        long made = Math.max(statement.made().at(), knownAt);
        long withdrawn = statement.withdrawn().at();
        if (withdrawn != Statement.NEVER) {
            said.put(
                    withdrawn,
                    Objects.requireNonNull(said.floorEntry(withdrawn)).getValue());
        }
        said.subMap(made, withdrawn).clear();
        said.put(made, Optional.of(statement));
        ends.add(statement.to());
    }

    public void finish() {
        walkTo(horizon);
        running.values().forEach(out);
    }

    private void walkTo(long time) {
        long target = Math.min(time, horizon);
        while (point < target) {
            ends.headSet(point, true).clear();
            long next = ends.isEmpty() ? target : Math.min(ends.first(), target);
            compareUpTo(next);
            point = next;
        }
    }

    private void compareUpTo(long end) {
        Statement then = valid(said.firstEntry().getValue());
        Statement now = valid(said.lastEntry().getValue());
        if (Objects.equals(then, now) || (then == null && forgotten)) {
            return;
        }
        Set<String> columns = new HashSet<>(Set.of(Restatement.ROW));
        columns.addAll(then == null ? Set.of() : then.values().keySet());
        columns.addAll(now == null ? Set.of() : now.values().keySet());
        for (String column : columns) {
            Literal before = valueOf(then, column);
            Literal after = valueOf(now, column);
            if (!before.equals(after)) {
                Statement.Write write = now == null ? lastWithdrawal() : origin(now, column);
                extend(new Restatement(point, end, column, before, after, write));
            }
        }
    }

    /**
     * The write since which the point has had its present value. Later ones have only repeated it. Times without a row do
     * not count, since a correction takes a row back before it writes the next.
     */
    private Statement.Write origin(Statement now, String column) {
        Statement.Write write = now.made();
        for (Optional<Statement> each : said.descendingMap().values()) {
            Statement earlier = valid(each);
            if (earlier != null) {
                if (!valueOf(earlier, column).equals(valueOf(now, column))) {
                    break;
                }
                write = earlier.made();
            }
        }
        return write;
    }

    private Statement.Write lastWithdrawal() {
        return said.descendingMap().values().stream()
                .map(this::valid)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow()
                .withdrawn();
    }

    private void extend(Restatement next) {
        Restatement last = running.get(next.column());
        if (last != null && last.goesOnIn(next)) {
            running.put(next.column(), last.until(next.to()));
            return;
        }
        if (last != null) {
            out.accept(last);
        }
        running.put(next.column(), next);
    }

    private @Nullable Statement valid(Optional<Statement> statement) {
        return statement.filter(some -> point < some.to()).orElse(null);
    }

    private static Literal valueOf(@Nullable Statement statement, String column) {
        if (column.equals(Restatement.ROW)) {
            return statement == null ? Restatement.ABSENT : Restatement.PRESENT;
        }
        return statement == null ? Cells.NULL : statement.values().getOrDefault(column, Cells.NULL);
    }
}
