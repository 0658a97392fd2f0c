package dev.retcon.mend.prune;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import dev.retcon.read.Validity;
import java.util.Iterator;
import java.util.List;

/** How many versions of a history have ended by a time, and of how many keys. */
public record EndedVersions(long versions, long keys, long staying) {
    /** @param history in the order of key and start */
    public static EndedVersions in(Table table, List<Cells> history, long horizon) {
        Validity validity = new Validity(table);
        Literal time = TimeText.of(table.timeType(), horizon);
        long versions = 0;
        long keys = 0;
        List<Literal> counted = List.of();
        Iterator<Cells> rows = history.iterator();
        for (Cells version = rows.hasNext() ? rows.next() : null; version != null; ) {
            Cells next = rows.hasNext() ? rows.next() : null;
            List<Literal> key = version.get(table.key());
            Literal end =
                    validity.end(version, next != null && next.get(table.key()).equals(key) ? next : null);
            if (end != null && Cells.compare(end, time) <= 0) {
                versions++;
                keys += key.equals(counted) ? 0 : 1;
                counted = key;
            }
            version = next;
        }
        return new EndedVersions(versions, keys, history.size() - versions);
    }
}
