package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import dev.retcon.read.sort.RankBuilder;
import dev.retcon.read.sort.RankSorter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;

/** Sorts records by some of their columns, in the order of {@link Cells#compare}. Those of one rank stay as they came. */
final class RowSorter {
    private static final int NUMBER = 0;
    private static final int OTHER = 1;

    private final RankSorter entries;
    private final RankBuilder rankBytes = new RankBuilder();

    /** A record's value, and the columns that it is sorted by. */
    record Ranked(List<Literal> rank, byte[] value) {

        /** The number of columns, each column behind its length, and the value. */
        private byte[] pack() {
            int size = Integer.BYTES + value.length;
            for (Literal column : rank) {
                size += Integer.BYTES + column.json().length;
            }
            ByteBuffer packed = ByteBuffer.allocate(size).putInt(rank.size());
            rank.forEach(column -> packed.putInt(column.json().length).put(column.json()));
            return packed.put(value).array();
        }

        private static Ranked unpack(byte[] bytes) {
            ByteBuffer packed = ByteBuffer.wrap(bytes);
            Literal[] rank = new Literal[packed.getInt()];
            for (int i = 0; i < rank.length; i++) {
                byte[] json = new byte[packed.getInt()];
                packed.get(json);
                rank[i] = Literal.ofJson(json);
            }
            return new Ranked(List.of(rank), Arrays.copyOfRange(bytes, packed.position(), bytes.length));
        }
    }

    RowSorter() {
        this(new RankSorter());
    }

    RowSorter(RankSorter entries) {
        this.entries = entries;
    }

    void add(List<Literal> rank, byte[] value) {
        rank.forEach(this::addToRank);
        entries.add(new RankSorter.Entry(rankBytes.build(), new Ranked(rank, value).pack()));
    }

    /** Hands on all records in order, once. */
    void drain(Consumer<Ranked> out) {
        try (entries) {
            entries.forEach(entry -> out.accept(Ranked.unpack(entry.value())));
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
            RankSorter.Entry latest = null;
            for (RankSorter.Entry entry : entries) {
                if (latest != null && !Arrays.equals(latest.rank(), entry.rank())) {
                    out.accept(Ranked.unpack(latest.value()).value());
                }
                latest = entry;
            }
            if (latest != null) {
                out.accept(Ranked.unpack(latest.value()).value());
            }
        }
    }

    /** The spelling follows the value, since {@code true} and {@code "true"} are two keys though they have one text. */
    private void addToRank(Literal column) {
        byte[] json = column.json();
        if (column.isNumber()) {
            rankBytes.addByte(NUMBER).addDecimal(new BigDecimal(column.text())).addText(json, 0, json.length);
        } else if (column.isText() && !ArrayUtils.contains(json, (byte) '\\')) {
            // The usual text needs no decoding, and its opening quote says all about its spelling.
            rankBytes.addByte(OTHER).addText(json, 1, json.length - 1).addText(json, 0, 1);
        } else {
            byte[] text = column.text().getBytes(UTF_8);
            rankBytes.addByte(OTHER).addText(text, 0, text.length).addText(json, 0, json.length);
        }
    }
}
