package dev.retcon.bench.passthrough;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.bench.Setup;
import dev.retcon.bench.check.Digest;
import dev.retcon.bench.check.Reference;
import dev.retcon.bench.check.WrittenLog;
import dev.retcon.bench.check.WrittenTable;
import dev.retcon.bench.workload.Arrivals;
import dev.retcon.bench.workload.Event;
import dev.retcon.bench.workload.Shape;
import dev.retcon.bench.workload.Workload;
import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.output.OutputRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pass-through's stock comes from Retcon's own code, so it must be shown to hold no more and no less than is due. */
class AccountStockTest {
    private final Job job = JobFile.parse("name: j\ntables:\n" + Setup.accounts("in"), Path.of("."), Map.of());
    private final List<List<OutputRecord>> stock = new AccountStock(job.tables().get(0)).byEvent();

    @Test
    void aCreateCausesThreeRecordsAnUpdateSixAndALateOneThoseOfTheVersionsAfterIt() {
        List<Event> events = sample();
        assertThat(stock).hasSameSizeAs(events);
        Map<String, Integer> newest = new HashMap<>();
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            boolean creates = !newest.containsKey(event.id());
            if (newest.merge(event.id(), event.number(), Math::max) > event.number()) {
                assertThat(stock.get(i).size()).isIn(5, 8, 9, 11, 12, 14, 15);
            } else {
                assertThat(stock.get(i)).hasSize(creates ? 3 : 6);
            }
        }
    }

    @Test
    void itsHistoryAndItsLogAmountToWhatDuckDbDerives(@TempDir Path folder) throws Exception {
        Path events = Files.write(
                folder.resolve("events.jsonl"),
                sample().stream().map(Event::json).toList());
        try (Reference reference = new Reference(folder);
                WrittenTable history = new WrittenTable(reference, Shape.ACCOUNT, "written")) {
            Digest expected = reference.expected(Shape.ACCOUNT, events).history();
            history.apply(out -> recordsOf(Setup.history(job)).forEach(out), json -> json);
            List<ConsumerRecord<byte[], byte[]>> log = recordsOf(Setup.log(job).orElseThrow());

            assertThat(expected.rows()).isEqualTo(stock.size());
            assertThat(history.digest()).isEqualTo(expected);
            assertThat(WrittenLog.digest(Shape.ACCOUNT, log::forEach)).isEqualTo(expected);
            assertThat(WrittenLog.digest(Shape.ACCOUNT, log.subList(1, log.size())::forEach))
                    .isNotEqualTo(expected);
        }
    }

    @Test
    void aRowHasAHundredColumnsOfWhichSomeAreNull() {
        assertThat(Shape.ACCOUNT.columns()).hasSize(99).doesNotHaveDuplicates();
        String row = new String(recordsOf(Setup.current(job)).get(0).value(), UTF_8);
        assertThat(row.split(":null").length).isBetween(10, 40);
    }

    private List<ConsumerRecord<byte[], byte[]>> recordsOf(String topic) {
        return stock.stream()
                .flatMap(List::stream)
                .filter(record -> record.topic().equals(topic))
                .map(record -> new ConsumerRecord<>(topic, 0, 0, record.key(), record.value()))
                .toList();
    }

    private static List<Event> sample() {
        List<Event> events = new ArrayList<>();
        new Arrivals(Workload.CRM, AccountStock.SAMPLE_SCALE).measured(events::add);
        return events;
    }
}
