package dev.retcon.read.sort;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Sorts any number of entries by the bytes of their ranks, in bounded memory. Those of one rank stay as they came. Fill it
 * first, and then read it as often as needed, with one iterator at a time.
 *
 * <p>It keeps no object for an entry, but packs entries into a <em>batch</em>. Another thread sorts a full batch and writes it
 * to disk as a <em>run</em>, while the next one fills. In both, an entry is:
 *
 * <pre>
 * length of the rank (4 bytes) | length of the value (4 bytes) | rank | value
 * </pre>
 */
public final class RankSorter implements Iterable<RankSorter.Entry>, AutoCloseable {
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    /** Each run has buffers, so this many are merged into one. */
    private static final int MOST_RUNS = 128;

    private final int batchBytes;

    /** Only {@link #spilling} may use them until it is done. */
    private final List<SortedRun> runs = new ArrayList<>();

    private Batch filling = new Batch();

    /** Gives its batch back empty, to be filled again. */
    private CompletableFuture<Batch> spilling = idle();

    /** A value, and the bytes that it is sorted by. */
    public record Entry(byte[] rank, byte[] value) {
        public int bytes() {
            return HEADER_BYTES + rank.length + value.length;
        }

        void writeTo(ByteBuffer out) {
            out.putInt(rank.length).putInt(value.length).put(rank).put(value);
        }

        static Entry readFrom(ByteBuffer in) {
            Entry entry = new Entry(new byte[in.getInt()], new byte[in.getInt()]);
            in.get(entry.rank).get(entry.value);
            return entry;
        }
    }

    private record Head(Entry entry, int source, Iterator<Entry> rest) implements Comparable<Head> {
        @Override
        public int compareTo(Head other) {
            int byRank = Arrays.compareUnsigned(entry.rank, other.entry.rank);
            return byRank != 0 ? byRank : Integer.compare(source, other.source);
        }
    }

    public RankSorter() {
        this((int) Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16));
    }

    public RankSorter(int batchBytes) {
        this.batchBytes = batchBytes;
    }

    public void add(Entry entry) {
        if (!filling.hasRoom(entry, batchBytes)) {
            Batch full = filling;
            filling = awaitSpill();
            spilling = CompletableFuture.supplyAsync(() -> spill(full));
        }
        filling.add(entry, batchBytes);
    }

    public boolean isEmpty() {
        return filling.size == 0;
    }

    @Override
    public Iterator<Entry> iterator() {
        awaitSpill();
        spilling = idle();
        List<Iterator<Entry>> sources = readRuns();
        sources.add(filling.sorted());
        return merge(sources);
    }

    /** Of entries with one rank, those of an earlier source come first. */
    public static Iterator<Entry> merge(List<Iterator<Entry>> sorted) {
        List<Iterator<Entry>> sources =
                sorted.stream().filter(Iterator::hasNext).toList();
        if (sources.size() == 1) {
            return sources.get(0);
        }
        Queue<Head> heads = new PriorityQueue<>();
        sources.forEach(source -> heads.add(new Head(source.next(), heads.size(), source)));
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !heads.isEmpty();
            }

            @Override
            public Entry next() {
                Head head = heads.remove();
                if (head.rest.hasNext()) {
                    heads.add(new Head(head.rest.next(), head.source, head.rest));
                }
                return head.entry;
            }
        };
    }

    /** Drops all entries, and gives the disk back. */
    @Override
    public void close() {
        spilling.handle((batch, failure) -> batch).join();
        spilling = idle();
        filling = new Batch();
        discardRuns();
    }

    private Batch awaitSpill() {
        try {
            return spilling.join();
        } catch (CompletionException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        }
    }

    private Batch spill(Batch batch) {
        runs.add(new SortedRun(batch.sorted()));
        if (runs.size() == MOST_RUNS) {
            SortedRun all = new SortedRun(merge(readRuns()));
            discardRuns();
            runs.add(all);
        }
        return batch.emptied();
    }

    private List<Iterator<Entry>> readRuns() {
        return runs.stream().map(SortedRun::iterator).collect(Collectors.toCollection(ArrayList::new));
    }

    private void discardRuns() {
        runs.forEach(SortedRun::close);
        runs.clear();
    }

    private static CompletableFuture<Batch> idle() {
        return CompletableFuture.completedFuture(new Batch());
    }

    /**
     * Entries in one array. They are sorted as plain numbers, which spares comparisons their jumps through the memory. Each
     * number stands for an entry, and holds a <em>digit</em> of its rank:
     *
     * <pre>
     * 5 bytes of the rank, padded with zeros | how many of them it has (3 bits) | the entry's index (20 bits)
     * </pre>
     *
     * Entries that tie in one digit are sorted again by the next.
     */
    private static final class Batch {
        private static final int DIGIT_BYTES = 5;
        private static final int COUNT_BITS = 3;
        private static final int INDEX_BITS = 20;
        private static final int MOST_ENTRIES = 1 << INDEX_BITS;

        /** What an entry takes in {@link #starts} and while it is sorted. */
        private static final int SORT_BYTES = Integer.BYTES + Long.BYTES;

        private ByteBuffer bytes = ByteBuffer.allocate(0);
        private int[] starts = {};
        private int size;

        /** A part of the order, whose ranks are equal before the byte at {@code depth}. */
        private record Tie(int from, int to, int depth) {}

        /** An empty batch takes an entry of any size. */
        boolean hasRoom(Entry entry, int limit) {
            return size == 0 || (size < MOST_ENTRIES && bytes.position() + entry.bytes() + size * SORT_BYTES <= limit);
        }

        void add(Entry entry, int limit) {
            if (entry.bytes() > bytes.remaining()) {
                int capacity = Math.max(Math.min(2 * bytes.capacity(), limit), bytes.position() + entry.bytes());
                bytes = ByteBuffer.allocate(capacity).put(bytes.flip());
            }
            if (size == starts.length) {
                starts = Arrays.copyOf(starts, 2 * size + 1);
            }
            starts[size++] = bytes.position();
            entry.writeTo(bytes);
        }

        Batch emptied() {
            bytes.clear();
            size = 0;
            return this;
        }

        Iterator<Entry> sorted() {
            ByteBuffer in = bytes.duplicate();
            long[] order = order();
            return new Iterator<>() {
                private int next;

                @Override
                public boolean hasNext() {
                    return next < order.length;
                }

                @Override
                public Entry next() {
                    return Entry.readFrom(in.position(starts[indexOf(order[next++])]));
                }
            };
        }

        private long[] order() {
            long[] order = LongStream.range(0, size).toArray();
            Deque<Tie> ties = new ArrayDeque<>(List.of(new Tie(0, size, 0)));
            while (!ties.isEmpty()) {
                sort(order, ties.pop(), ties);
            }
            return order;
        }

        /** Sorts by one digit, and notes the ties that the next digit may break. */
        private void sort(long[] order, Tie tie, Deque<Tie> ties) {
            for (int i = tie.from; i < tie.to; i++) {
                int index = indexOf(order[i]);
                order[i] = digit(starts[index], tie.depth) << INDEX_BITS | index;
            }
            Arrays.sort(order, tie.from, tie.to);
            int from = tie.from;
            while (from < tie.to) {
                long digit = order[from] >>> INDEX_BITS;
                int to = from + 1;
                while (to < tie.to && order[to] >>> INDEX_BITS == digit) {
                    to++;
                }
                if (to - from > 1 && digit % (1 << COUNT_BITS) == DIGIT_BYTES) {
                    ties.push(new Tie(from, to, tie.depth + DIGIT_BYTES));
                }
                from = to;
            }
        }

        private long digit(int start, int depth) {
            int count = Math.min(DIGIT_BYTES, bytes.getInt(start) - depth);
            long digit = 0;
            for (int i = 0; i < count; i++) {
                digit = digit << Byte.SIZE | Byte.toUnsignedInt(bytes.get(start + HEADER_BYTES + depth + i));
            }
            return digit << (Byte.SIZE * (DIGIT_BYTES - count) + COUNT_BITS) | count;
        }

        private static int indexOf(long number) {
            return (int) number & (MOST_ENTRIES - 1);
        }
    }
}
