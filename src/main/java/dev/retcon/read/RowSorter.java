package dev.retcon.read;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;

/** Sorts any number of records in bounded memory, by merging sorted runs. Those of one rank stay as they came. */
final class RowSorter {
    /** Each run has buffers, so this many are merged into one. */
    private static final int MOST_RUNS = 128;

    private static final Comparator<Ranked> ORDER = (one, other) -> compare(one.rank(), other.rank());

    private final long memoryBytes;
    private final List<Spool> runs = new ArrayList<>();
    private final List<Ranked> unsorted = new ArrayList<>();
    private long unsortedBytes;

    /** A record's value, and the columns that it is sorted by. */
    record Ranked(List<Literal> rank, byte[] value) {
        private static Ranked of(List<byte[]> parts) {
            return new Ranked(parts.stream().skip(1).map(Literal::ofJson).toList(), parts.get(0));
        }

        private List<byte[]> parts() {
            List<byte[]> parts = new ArrayList<>(List.of(value));
            rank.forEach(column -> parts.add(column.json()));
            return parts;
        }
    }

    private record Head(Ranked record, int run, Iterator<Ranked> rest) {}

    RowSorter(long memoryBytes) {
        this.memoryBytes = memoryBytes;
    }

    void add(List<Literal> rank, byte[] value) {
        Ranked record = new Ranked(rank, value);
        unsorted.add(record);
        unsortedBytes += Spool.weight(record.parts());
        if (unsortedBytes > memoryBytes) {
            Spool run = new Spool(0);
            merge(runs.size() < MOST_RUNS ? List.of() : runs, each -> run.add(each.parts()));
            if (runs.size() == MOST_RUNS) {
                runs.clear();
            }
            runs.add(run);
        }
    }

    /** Hands on all records in order, once. */
    void drain(Consumer<Ranked> out) {
        merge(runs, out);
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

    /** Empties these runs and the records in memory, which are newer. */
    private void merge(List<Spool> merged, Consumer<Ranked> out) {
        unsorted.sort(ORDER);
        List<Iterator<Ranked>> sources = new ArrayList<>();
        merged.forEach(run -> sources.add(new MappedList<>(run, Ranked::of).iterator()));
        sources.add(unsorted.iterator());
        Queue<Head> heads =
                new PriorityQueue<>(Comparator.comparing(Head::record, ORDER).thenComparingInt(Head::run));
        for (int run = 0; run < sources.size(); run++) {
            offerNext(heads, run, sources.get(run));
        }
        while (!heads.isEmpty()) {
            Head head = heads.remove();
            out.accept(head.record());
            offerNext(heads, head.run(), head.rest());
        }
        merged.forEach(Spool::discard);
        unsorted.clear();
        unsortedBytes = 0;
    }

    private static void offerNext(Queue<Head> heads, int run, Iterator<Ranked> rest) {
        if (rest.hasNext()) {
            heads.add(new Head(rest.next(), run, rest));
        }
    }

    /** Only equal ranks tie, though {@code true} and {@code "true"} have the same text. */
    private static int compare(List<Literal> one, List<Literal> other) {
        for (int i = 0; i < one.size(); i++) {
            int order = Cells.compare(one.get(i), other.get(i));
            order = order != 0
                    ? order
                    : Arrays.compare(one.get(i).json(), other.get(i).json());
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
