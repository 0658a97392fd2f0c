package dev.retcon.input.watch;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.text.ByName;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import dev.retcon.input.watch.FieldUse.Arrival;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gathers {@link SentFields} from rows, for one thread. A name is held against the settings only when it first comes. */
final class FieldWatch {
    /** Well above the list's limit, because names that only ever come as null take room here too. */
    private static final int MOST_TALLIES = 4_000;

    private static final int LONGEST_PATH = 100;
    private static final int LONGEST_LOAD_ID = 100;

    private final String input;
    private final NamedFields named;
    private final Map<String, Tally> tallies = new HashMap<>();
    /** Takes the counts of all fields that are past a limit. */
    private final Tally overflow = new Tally(false, null);

    private final ByName<Tally> top = members("");
    private @Nullable Long firstReport;
    private long newest;
    private long rows;

    FieldWatch(Table table, Input input) {
        this.input = SentFields.nameOf(input);
        this.named = new NamedFields(table, input);
    }

    void see(Fields row, InputRecord record) {
        rows++;
        newest = Math.max(newest, record.timestamp());
        count(row, top, record);
    }

    long rows() {
        return rows;
    }

    SentFields sent(Set<String> twins) {
        if (firstReport == null) {
            // A producer's clock may be ahead of this one.
            firstReport = Math.max(newest, System.currentTimeMillis());
        }
        Map<String, FieldUse> fields = new HashMap<>();
        Set<String> nulls = new TreeSet<>();
        tallies.forEach((path, tally) -> {
            if (tally.count > 0) {
                fields.put(path, tally.use());
            } else if (tally.isNamed && tally.wasNull) {
                nulls.add(path);
            }
        });
        return new SentFields(input, firstReport, fields, nulls, twins).bounded(named);
    }

    private static void count(Fields object, ByName<Tally> members, InputRecord record) {
        for (int i = 0; i < object.size(); i++) {
            Tally tally = members.get(object.name(i));
            Node value = object.value(i);
            if (value instanceof Node.Null) {
                tally.wasNull = true;
            } else if (tally.members != null && value instanceof Fields inner) {
                count(inner, tally.members, record);
            } else {
                tally.add(record);
            }
        }
    }

    private ByName<Tally> members(String prefix) {
        return new ByName<>(name -> tallyOf(prefix + name));
    }

    private Tally tallyOf(String path) {
        Tally known = tallies.get(path);
        if (known != null) {
            return known;
        }
        boolean isNamed = named.has(path);
        // A flood of strange names must leave room for those that the job file relies on.
        if (tallies.size() >= (isNamed ? 2 * MOST_TALLIES : MOST_TALLIES)
                || (path.length() > LONGEST_PATH && !isNamed)) {
            return overflow;
        }
        Tally tally = new Tally(isNamed, isNamed && named.picksFrom(path) ? members(path + ".") : null);
        tallies.put(path, tally);
        return tally;
    }

    /** A {@link FieldUse} in the making. */
    private static final class Tally {
        final boolean isNamed;
        final @Nullable ByName<Tally> members;
        boolean wasNull;
        long count;
        private long firstAt = Long.MAX_VALUE;
        private long firstOffset;
        private long lastAt = Long.MIN_VALUE;
        private long lastOffset;
        private @Nullable String load;

        Tally(boolean isNamed, @Nullable ByName<Tally> members) {
            this.isNamed = isNamed;
            this.members = members;
        }

        void add(InputRecord record) {
            long at = record.timestamp();
            count++;
            if (at >= lastAt) {
                lastAt = at;
                lastOffset = record.offset();
            }
            if (at < firstAt) {
                firstAt = at;
                firstOffset = record.offset();
                String id = record.header(InputRecord.LOAD_HEADER);
                load = id == null || id.length() > LONGEST_LOAD_ID ? null : id;
            }
        }

        FieldUse use() {
            return new FieldUse(new Arrival(firstAt, firstOffset), new Arrival(lastAt, lastOffset), count, load);
        }
    }
}
