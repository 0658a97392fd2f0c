package dev.retcon.read.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.read.sort.RankSorter.Entry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankSorterTest {
    private static final byte[] BYTES = {0, 1, -1};

    private final Random random = new Random(5);

    /** The smallest batches make more runs than it keeps, and the largest none. */
    @ParameterizedTest
    @ValueSource(ints = {1_000, 100_000, 10_000_000})
    void itSortsLikeAStableSortOfUnsignedBytes(int batchBytes) {
        List<Entry> entries = IntStream.range(0, 8_000).mapToObj(this::entry).toList();
        List<String> expected = spell(entries.stream()
                .sorted(Comparator.comparing(Entry::rank, Arrays::compareUnsigned))
                .toList());

        try (RankSorter sorter = new RankSorter(batchBytes)) {
            entries.forEach(sorter::add);

            assertThat(spell(sorter)).isEqualTo(expected);
            assertThat(spell(sorter)).as("read again").isEqualTo(expected);
        }
    }

    /** Ranks often repeat, share a long start, or differ only by zeros at their end. A few values outgrow a block. */
    private Entry entry(int number) {
        byte[] rank = new byte[random.nextInt(18)];
        for (int i = Math.max(0, rank.length - random.nextInt(8)); i < rank.length; i++) {
            rank[i] = BYTES[random.nextInt(BYTES.length)];
        }
        return new Entry(
                rank,
                ByteBuffer.allocate(number % 1_500 == 0 ? 70_000 : 4)
                        .putInt(number)
                        .array());
    }

    private static List<String> spell(Iterable<Entry> entries) {
        List<String> spelled = new ArrayList<>();
        entries.forEach(entry -> spelled.add(HexFormat.of().formatHex(entry.rank()) + " "
                + ByteBuffer.wrap(entry.value()).getInt() + " " + entry.value().length));
        return spelled;
    }
}
