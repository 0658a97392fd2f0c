package dev.retcon.read;

import dev.retcon.output.Cells;
import java.util.AbstractList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Rows that are kept as their bytes. It notes their columns as they come, which spares parsing them all once more. */
final class SpooledRows extends AbstractList<Cells> {
    private final Spool spool = new Spool(Spool.MEMORY_BYTES);
    private final Set<String> columns = new HashSet<>();
    private final Function<byte[], Cells> parser;

    SpooledRows(Function<byte[], Cells> parser) {
        this.parser = parser;
    }

    /** All columns that any of the rows has, in no order. */
    static Set<String> columnsOf(List<Cells> rows) {
        if (rows instanceof SpooledRows spooled) {
            return spooled.columns;
        }
        Set<String> found = new HashSet<>();
        rows.forEach(row -> found.addAll(row.values().keySet()));
        return found;
    }

    /** @param row what the parser makes of the bytes */
    void append(Cells row, byte[] bytes) {
        columns.addAll(row.values().keySet());
        spool.add(List.of(bytes));
    }

    @Override
    public Cells get(int index) {
        return parser.apply(spool.get(index).get(0));
    }

    @Override
    public int size() {
        return spool.size();
    }
}
