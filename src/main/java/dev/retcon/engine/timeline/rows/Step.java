package dev.retcon.engine.timeline.rows;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Ending;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a key stands after the changes of one time, in all its sources.
 *
 * @param origin that of the step's first record
 * @param rows in the order of {@link Sources#names}, up to the last source that has had a change
 */
public record Step(long time, @Nullable Origin origin, List<SourceRow> rows) {
    /** Before a key's first change. */
    public static final Step NONE = new Step(Long.MIN_VALUE, null, List.of());

    public SourceRow of(int source) {
        return source < rows.size() ? rows.get(source) : SourceRow.NONE;
    }

    /** The table's row; null if the key is gone, or {@code keep_when} keeps it out. */
    public @Nullable Row merged(Rules rules) {
        Row row = Merge.of(rows, rules.sources());
        return row == null || rules.keepWhen().holds(row) ? row : null;
    }

    /** Why the key is gone at this step, given the step before it, at which it was there. */
    public Ending ending(Step before, Sources sources) {
        if (Merge.of(rows, sources) != null) {
            return Ending.FILTERED;
        }
        Ending found = Ending.CHANGED;
        for (int source = 0; source < rows.size(); source++) {
            if (before.of(source).present() && sources.keepsPresent(source)) {
                found = found.or(of(source).ending());
            }
        }
        return found;
    }

    /** This very step, if the change no longer counts. */
    public Step then(Change change, Sources sources) {
        int source = sources.indexOf(change);
        SourceRow own = of(source);
        if (own.voids(change)) {
            return this;
        }
        long next = change.position().time();
        return new Step(
                next, next == time && origin != null ? origin : change.origin(), with(source, own.then(change)));
    }

    private List<SourceRow> with(int source, SourceRow row) {
        if (source == 0 && rows.size() <= 1) {
            return List.of(row);
        }
        SourceRow[] after = new SourceRow[Math.max(rows.size(), source + 1)];
        for (int i = 0; i < after.length; i++) {
            after[i] = i == source ? row : of(i);
        }
        return List.of(after);
    }
}
