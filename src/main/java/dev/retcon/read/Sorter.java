package dev.retcon.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Sorts any number of entries in bounded memory, by merging sorted runs. An entry is a few byte strings, and those of one
 * rank stay as they came. Fill it first, and then read it as often as needed, with one iterator at a time.
 */
public final class Sorter implements Iterable<List<byte[]>>, AutoCloseable {
    /** Ranks entries by the bytes of their first part. */
    public static final Comparator<List<byte[]>> BY_FIRST_PART =
            (one, other) -> Arrays.compareUnsigned(one.get(0), other.get(0));

    /** Each run has buffers, so this many are merged into one. */
    private static final int MOST_RUNS = 128;

    private final Comparator<List<byte[]>> order;
    private final long memoryBytes;
    private final List<Spool> runs = new ArrayList<>();
    private final List<List<byte[]>> newest = new ArrayList<>();
    private long newestBytes;

    private record Head(List<byte[]> entry, int run, Iterator<List<byte[]>> rest) {}

    public Sorter() {
        this(BY_FIRST_PART, Spool.MEMORY_BYTES);
    }

    Sorter(Comparator<List<byte[]>> order, long memoryBytes) {
        this.order = order;
        this.memoryBytes = memoryBytes;
    }

    public void add(List<byte[]> entry) {
        newest.add(entry);
        newestBytes += Spool.weight(entry);
        if (newestBytes > memoryBytes) {
            Spool run = new Spool(0);
            if (runs.size() < MOST_RUNS) {
                newest.sort(order);
                run.addAll(newest);
                newest.clear();
            } else {
                forEach(run::add);
                close();
            }
            newestBytes = 0;
            runs.add(run);
        }
    }

    @Override
    public Iterator<List<byte[]>> iterator() {
        newest.sort(order);
        List<Iterable<List<byte[]>>> all = new ArrayList<>(runs);
        all.add(newest);
        return merge(all, order);
    }

    /** Of entries with one rank, those of an earlier run come first. */
    public static Iterator<List<byte[]>> merge(List<Iterable<List<byte[]>>> sorted, Comparator<List<byte[]>> order) {
        Queue<Head> heads =
                new PriorityQueue<>(Comparator.comparing(Head::entry, order).thenComparingInt(Head::run));
        for (int run = 0; run < sorted.size(); run++) {
            offerNext(heads, run, sorted.get(run).iterator());
        }
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !heads.isEmpty();
            }

            @Override
            public List<byte[]> next() {
                Head head = heads.remove();
                offerNext(heads, head.run(), head.rest());
                return head.entry();
            }
        };
    }

    /** Drops all entries, and gives the disk back. */
    @Override
    public void close() {
        runs.forEach(Spool::discard);
        runs.clear();
        newest.clear();
    }

    private static void offerNext(Queue<Head> heads, int run, Iterator<List<byte[]>> rest) {
        if (rest.hasNext()) {
            heads.add(new Head(rest.next(), run, rest));
        }
    }
}
