package dev.retcon.read;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Rows that are made each time they are asked for: taken apart, a row needs several times the memory of its bytes. */
final class MappedList<T, R> extends AbstractList<R> {
    private final List<T> sources;
    private final Function<T, R> toRow;

    MappedList(List<T> sources, Function<T, R> toRow) {
        this.sources = sources;
        this.toRow = toRow;
    }

    static <R> List<R> byIndex(int size, IntFunction<R> toRow) {
        return new AbstractList<>() {
            @Override
            public R get(int index) {
                return toRow.apply(index);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    @Override
    public R get(int index) {
        return toRow.apply(sources.get(index));
    }

    @Override
    public int size() {
        return sources.size();
    }
}
