package dev.retcon.mend.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.orders.Extract;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.orders.Span;
import dev.retcon.input.InputTopics;
import dev.retcon.simulation.MemoryTopics;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which files and records an undo of a load takes, by the receipts. */
class LoadsTest {
    private static final Job JOB = JobFile.parse(
            "{name: j, tables: {t: {key: [id], inputs: [{topic: in, rows: extract}]}}}", Path.of("."), Map.of());

    @Test
    void ofTwoLoadsOfOneExtractThatRanAtOnceOnlyTheNamedOneIsTaken() {
        List<Receipt> receipts = List.of(rows("a", 0, 9), rows("b", 10, 19), close("a", 20), close("b", 21));

        assertThat(Extract.of(receipts))
                .map(extract -> extract.receipts().stream().map(Receipt::name).toList())
                .containsExactly(List.of("a/0", "a/1"), List.of("b/0", "b/1"));
        assertThat(offsetsOf("a", receipts)).containsExactly("0-9", "20-20");
        assertThat(offsetsOf("b", receipts)).containsExactly("10-19", "21-21");
    }

    @Test
    void aPartThatItsOwnLoadDidNotCloseGoesWithTheNextClose() {
        List<Receipt> receipts = List.of(rows("a", 0, 9), rows("b", 10, 19), close("b", 20));

        assertThat(offsetsOf("a", receipts)).containsExactly("0-9", "10-19", "20-20");
        assertThat(offsetsOf("b", receipts)).containsExactlyInAnyOrder("0-9", "10-19", "20-20");
    }

    @Test
    void aSearchStartsAtTheFirstRecordThatNoReceiptAccountsFor() {
        InputTopic topic = new InputTopic(
                new MemoryTopics(),
                "in",
                new InputTopics.Extent("new", false, Map.of(0, 3L, 1, 0L), Map.of(0, 50L, 1, 50L)));
        List<Span> noted = List.of(
                new Span("in", "new", 0, new long[] {5, 6, 10, 19, 21, 49}, 0, 1, false),
                new Span("in", "new", 0, new long[] {0, 4, 7, 9}, 0, 1, false),
                new Span("in", "old", 1, new long[] {0, 49}, 0, 1, false));

        assertThat(topic.startsAfter(noted)).isEqualTo(Map.of(0, 20L, 1, 0L));
    }

    private static List<String> offsetsOf(String load, List<Receipt> receipts) {
        List<OrderHistory.Entry> entries = IntStream.range(0, receipts.size())
                .mapToObj(offset -> new OrderHistory.Entry(offset, receipts.get(offset)))
                .toList();
        Choice choice = new Loads(
                        JOB, new MemoryTopics(), new OrderHistory(entries, List.of()), List.of("in"), load, null)
                .choose();
        return choice.known().stream()
                .map(span -> span.first() + "-" + span.last())
                .toList();
    }

    private static Receipt rows(String load, long first, long last) {
        return receipt(load, 0, first, last, false);
    }

    private static Receipt close(String load, long offset) {
        return receipt(load, 1, offset, offset, true);
    }

    private static Receipt receipt(String load, int number, long first, long last, boolean closes) {
        Span span = new Span("in", "in", 0, new long[] {first, last}, 0, 1, false);
        Receipt.Part part = new Receipt.Part("2025-01-01", 1, 0, "path of " + load, 10, null, closes, Map.of());
        return new Receipt(
                load, number, 0, "all.csv", "in", "in", Map.of(0, first), List.of(span), span.length(), part);
    }
}
