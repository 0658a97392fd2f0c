package dev.retcon.read;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/**
 * What an erase would do to a table, as far as its committed outputs tell.
 *
 * @param unknown the keys that it has never had
 * @param current how many current rows have begun within the erase's reach. Each goes, or keeps only what came later
 * @param later how many have begun after it, and may have inherited values
 */
public record RowsAtStake(Set<Key> unknown, long current, long later) {
    /** @param rows lists the rows of the request's keys, and takes each key that it meets out of {@code unknown} */
    static RowsAtStake of(EraseRequest request, Function<View, Listing> rows, Set<Key> unknown) {
        Table table = request.table();
        Validity validity = new Validity(table);
        Listing history = rows.apply(View.HISTORY);
        if (history.view() == View.CURRENT) {
            return new RowsAtStake(unknown, history.rows().size(), 0);
        }
        Literal until = request.until() == null
                ? null
                : TimeText.of(table.timeType(), request.until().time());
        Set<Key> reached = new HashSet<>();
        Set<Key> current = new HashSet<>();
        Set<Key> goingOn = new HashSet<>();
        for (Cells version : history.rows()) {
            Key key = Key.of(version.get(table.key()));
            boolean within = until == null || Cells.compare(validity.from(version), until) <= 0;
            (within ? reached : goingOn).add(key);
            if (validity.isCurrent(version) || !validity.tellsCurrent()) {
                current.add(key);
            }
        }
        if (!validity.tellsCurrent()
                && table.outputs().stream().anyMatch(output -> output.rows() == Output.Rows.CURRENT)) {
            current.clear();
            rows.apply(View.CURRENT).rows().forEach(row -> current.add(Key.of(row.get(table.key()))));
        }
        current.retainAll(reached);
        long later = current.stream().filter(goingOn::contains).count();
        return new RowsAtStake(unknown, current.size() - later, later);
    }
}
