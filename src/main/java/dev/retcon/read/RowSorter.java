package dev.retcon.read;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** A {@link Sorter} for records that are ranked by some of their columns. Those of one rank stay as they came. */
final class RowSorter {
    /** Each entry is a value, and then the columns of its rank. */
    private final Sorter entries;

    /** A record's value, and the columns that it is sorted by. */
    record Ranked(List<Literal> rank, byte[] value) {}

    RowSorter(long memoryBytes) {
        entries = new Sorter(RowSorter::compare, memoryBytes);
    }

    void add(List<Literal> rank, byte[] value) {
        List<byte[]> entry = new ArrayList<>(List.of(value));
        rank.forEach(column -> entry.add(column.json()));
        entries.add(entry);
    }

    /** Hands on all records in order, once. */
    void drain(Consumer<Ranked> out) {
        try (entries) {
            entries.forEach(entry -> out.accept(
                    new Ranked(entry.stream().skip(1).map(Literal::ofJson).toList(), entry.get(0))));
        }
    }

    /** All values in order, once. Each must be a row as {@link Cells#toString} spells it. */
    List<Cells> drainRows() {
        Spool rows = new Spool(Spool.MEMORY_BYTES);
        drain(record -> rows.add(List.of(record.value())));
        return new MappedList<>(rows, row -> Cells.parse(row.get(0)));
    }

    /** Hands on the last value of each rank, in order, once. */
    void drainLatest(Consumer<byte[]> out) {
        Queue<Ranked> latest = new ArrayDeque<>(1);
        drain(record -> {
            Ranked before = latest.poll();
            if (before != null && !before.rank().equals(record.rank())) {
                out.accept(before.value());
            }
            latest.add(record);
        });
        latest.forEach(record -> out.accept(record.value()));
    }

    /** Only equal ranks tie, though {@code true} and {@code "true"} have the same text. */
    private static int compare(List<byte[]> one, List<byte[]> other) {
        for (int i = 1; i < one.size(); i++) {
            int byBytes = Arrays.compare(one.get(i), other.get(i));
            if (byBytes != 0) {
                int byValue = Cells.compare(Literal.ofJson(one.get(i)), Literal.ofJson(other.get(i)));
                return byValue != 0 ? byValue : byBytes;
            }
        }
        return 0;
    }
}
