package dev.retcon.read;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;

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
        byte[][] entry = new byte[1 + rank.size()][];
        Arrays.setAll(entry, i -> i == 0 ? value : rank.get(i - 1).json());
        entries.add(List.of(entry));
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
        try (entries) {
            List<byte[]> latest = null;
            for (List<byte[]> entry : entries) {
                if (latest != null && compare(latest, entry) != 0) {
                    out.accept(latest.get(0));
                }
                latest = entry;
            }
            if (latest != null) {
                out.accept(latest.get(0));
            }
        }
    }

    private static int compare(List<byte[]> one, List<byte[]> other) {
        for (int i = 1; i < one.size(); i++) {
            int differs = Arrays.mismatch(one.get(i), other.get(i));
            if (differs >= 0) {
                return compare(one.get(i), other.get(i), differs);
            }
        }
        return 0;
    }

    /**
     * The order of {@link Cells#compare}, in which the usual ranks need no decoding: UTF-8 sorts as its code points do. It never
     * ties, though {@code true} and {@code "true"} have the same text.
     */
    private static int compare(byte[] one, byte[] other, int differs) {
        int byBytes = Arrays.compareUnsigned(one, other);
        if (isBareText(one, differs) && isBareText(other, differs)) {
            boolean oneEnds = differs == one.length - 1;
            return oneEnds || differs == other.length - 1 ? (oneEnds ? -1 : 1) : byBytes;
        }
        int byValue = isDigits(one) && isDigits(other)
                ? Integer.compare(one.length, other.length)
                : Cells.compare(Literal.ofJson(one), Literal.ofJson(other));
        return byValue != 0 ? byValue : byBytes;
    }

    /** Whether it is text without an escape up to this place. */
    private static boolean isBareText(byte[] json, int upTo) {
        return json[0] == '"' && ArrayUtils.lastIndexOf(json, (byte) '\\', upTo) < 0;
    }

    private static boolean isDigits(byte[] json) {
        for (byte next : json) {
            if (next < '0' || next > '9') {
                return false;
            }
        }
        return true;
    }
}
