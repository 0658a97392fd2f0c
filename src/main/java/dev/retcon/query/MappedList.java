package dev.retcon.query;

import dev.retcon.output.Cells;
import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;

/** Rows that are made each time they are asked for: taken apart, a row needs several times the memory of its bytes. */
final class MappedList<T> extends AbstractList<Cells> {
    private final List<T> sources;
    private final Function<T, Cells> toRow;

    MappedList(List<T> sources, Function<T, Cells> toRow) {
        this.sources = sources;
        this.toRow = toRow;
    }

    @Override
    public Cells get(int index) {
        return toRow.apply(sources.get(index));
    }

    @Override
    public int size() {
        return sources.size();
    }
}
