package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import dev.retcon.read.sort.RankSorter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowSorterTest {
    /** No spill, a few runs, and so many that runs are merged into runs. */
    @ParameterizedTest
    @ValueSource(ints = {1 << 30, 50_000, 1_000})
    void keepsTheLastValueOfEachRankInOrder(int memoryBytes) {
        Random random = new Random(memoryBytes);
        RowSorter sorter = new RowSorter(new RankSorter(memoryBytes));
        Map<Integer, String> latest = new TreeMap<>();
        for (int i = 0; i < 3_000; i++) {
            int key = random.nextInt(500);
            sorter.add(List.of(Literal.ofText("k"), Literal.ofJson(Integer.toString(key))), ("v" + i).getBytes(UTF_8));
            latest.put(key, "v" + i);
        }

        List<String> found = new ArrayList<>();
        sorter.drainLatest(value -> found.add(new String(value, UTF_8)));

        assertThat(found).containsExactlyElementsOf(latest.values());
    }

    @Test
    void ranksWithTheSameTextStayApart() {
        RowSorter sorter = new RowSorter(new RankSorter(0));
        for (String rank : List.of("true", "\"true\"", "true")) {
            sorter.add(List.of(Literal.ofJson(rank)), rank.getBytes(UTF_8));
        }

        List<String> found = new ArrayList<>();
        sorter.drainLatest(value -> found.add(new String(value, UTF_8)));

        assertThat(found).containsExactly("\"true\"", "true");
    }

    @Test
    void anyTwoRanksAreInTheOrderOfTheirValues() {
        List<Literal> ranks = Stream.concat(
                        Stream.of(
                                        "", " ", "!", "a", "a b", "a!", "a\"", "a#", "a\\", "a\n", "a\nb", "a]", "ab",
                                        "é", "\uffee", "😀", "10", "9")
                                .map(Literal::ofText),
                        Stream.of(
                                        "0", "9", "10", "19", "-1", "-10", "-1.5", "-1.55", "-0.05", "0.05", "0.5", "1",
                                        "100", "9.5", "false")
                                .map(Literal::ofJson))
                .toList();
        for (Literal one : ranks) {
            for (Literal other : ranks) {
                RowSorter sorter = new RowSorter();
                Stream.of(one, other).forEach(rank -> sorter.add(List.of(rank), rank.json()));
                List<Literal> found = new ArrayList<>();
                sorter.drain(record -> found.add(Literal.ofJson(record.value())));
                assertThat(found)
                        .containsExactlyElementsOf(
                                Stream.of(one, other).sorted(Cells::compare).toList());
            }
        }
    }

    @Test
    void aSpoolThatIsPartlyOnDiskCanBeReadAgain() {
        Spool spool = new Spool(1_000);
        List<String> texts = IntStream.range(0, 100).mapToObj("row "::repeat).toList();
        texts.forEach(text -> spool.add(List.of(new byte[0], text.getBytes(UTF_8))));

        List<String> read = new MappedList<>(spool, entry -> new String(entry.get(1), UTF_8));

        assertThat(read).containsExactlyElementsOf(texts).containsExactlyElementsOf(texts);
        assertThat(List.of(read.get(50), read.get(50), read.get(49)))
                .containsExactly(texts.get(50), texts.get(50), texts.get(49));
    }
}
