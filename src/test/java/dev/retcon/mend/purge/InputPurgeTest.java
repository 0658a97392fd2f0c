package dev.retcon.mend.purge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.timeline.MemoryPageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.input.TopicDecoder;
import dev.retcon.job.settings.Mappings;
import dev.retcon.mend.erase.ErasedRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputPurgeTest {
    private static final long ARRIVAL = 1_750_000_000_000L;
    private static final Erasure ALL = Erasure.ofAll(new Moment((ARRIVAL + 1) * 1000, 0), ARRIVAL + 1, false);

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            time: ts               | {'id':'ada','ts':1,'n':'x'}                                | ~~
            time: ts               | [ {'id':'bob','ts':1,'n':1.50} , {'id':'ada','ts':1} ]     | [ {'id':'bob','ts':1,'n':1.50} , null ]
            time: ts               | {'schema':null,'payload':[{'id':'ada','ts':1},7]}          | {'schema':null,'payload':[null,7]}
            time: ts, erase_when: {op: gdpr} | { 'n':'x', 'id':'ada', 'why':{'a':1}, 'op':'gdpr','ts':1,'z':2 } | { 'id':'ada', 'op':'gdpr','ts':1 }
            time: ts, row: r       | [{'ts':1,'by':'x','r':[{'id':'ada'},{'id':'ada'}]},{'ts':1,'r':{'id':'bob'}}] | [{'r':[null,null]},{'ts':1,'r':{'id':'bob'}}]
            format: debezium       | {'op':'u','before':{'id':'ada','n':'x'},'after':{'id':'bob','n':'y'},'source':{'ts_ms':1000}} | {'op':'u','after':{'id':'bob','n':'y'},'source':{'ts_ms':1000}}
            format: debezium       | {'op':'u','before':{'id':'bob'},'after':{'id':'ada','n':'x'},'source':{'ts_ms':1000}} | {'op':'u','before':{'id':'bob'},'after':{'id':'ada'},'source':{'ts_ms':1000}}
            """)
    void leavesWhatStillCountsWhereItWas(String input, String sent, String left) throws IOException {
        InputPurge purge = purgeOfAda(input);

        InputRecord purged = purge.purge(record(sent.replace("'ts':1", "'ts':'2025-01-01'"), ARRIVAL, Map.of()))
                .left();

        assertThat(new String(purged.value(), UTF_8))
                .isEqualTo(left.replace("'ts':1", "'ts':'2025-01-01'").replace('\'', '"'));
        assertThat(Optional.ofNullable(purge.purge(purged)).map(InputPurge.Result::left))
                .as("a second purge")
                .isEmpty();
        assertThat(decoder(input).decode(purged).rejections()).isEmpty();
    }

    @Test
    void anEmptiedRowOfALaterExtractStillListsItsKey() throws IOException {
        Map<String, byte[]> taken = Map.of(InputRecord.TAKEN_HEADER, "2025-06-16".getBytes(UTF_8));

        InputRecord purged = purgeOfAda("rows: extract")
                .purge(record(
                        "{'id':'ada','n':'x'}", ARRIVAL + Duration.ofDays(2).toMillis(), taken))
                .left();

        assertThat(purged.isEmptied()).isTrue();
        assertThat(decoder("rows: extract").decode(purged).changes())
                .singleElement()
                .satisfies(keyed -> {
                    assertThat(keyed.key()).isEqualTo(new Key("[\"ada\"]"));
                    assertThat(keyed.change().kind()).isEqualTo(Change.Kind.SPARED);
                });
    }

    @Test
    void rowsInOneTextCannotBePartedAndAreReportedAsHeld() throws IOException {
        String rows = "[{\\'id\\':\\'ada\\',\\'n\\':1},{\\'id\\':\\'bob\\'}]";

        InputPurge.Result result = purgeOfAda("time: ts, row: r")
                .purge(record("{'ts':'2025-01-01','r':'" + rows + "'}", ARRIVAL, Map.of()));

        assertThat(result.left()).isNull();
        assertThat(result.held()).containsExactly(new PurgeLedger.Held("in", "t", "[\"ada\"]", "t"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "time: ts | 1500",
                "time: ts, rows: full | 1500",
                "time: ts, sequence: [n], sequence_wins: 3d | 2000"
            })
    void theRecordsThatAPruneLeavesGiveTheSameRowsWhateverTheHeap(String input, int mostLeft) throws IOException {
        Job job = job(input + ", delete_when: {op: d}, restore_when: {op: r}");
        Random random = new Random(7);
        List<InputRecord> records = new ArrayList<>();
        for (int offset = 0; offset < 3_000; offset++) {
            String json = "{'id':'k%d','ts':'2025-01-%02d','n':%d,'op':'%s','c%d':%d}"
                    .formatted(
                            random.nextInt(200),
                            1 + random.nextInt(22),
                            offset,
                            "uuuuuuuudr".charAt(random.nextInt(10)),
                            random.nextInt(3),
                            offset);
            records.add(new InputRecord(
                    "in", 0, offset, ARRIVAL, null, json.replace('\'', '"').getBytes(UTF_8), Map.of()));
        }

        List<InputRecord> left = leftByPrune(job, records, Long.MAX_VALUE);

        assertThat(left).hasSizeLessThanOrEqualTo(mostLeft);
        assertThat(leftByPrune(job, records, 20_000)).isEqualTo(left);
        assertThat(currentRows(job, left)).hasSizeGreaterThan(100).isEqualTo(currentRows(job, records));
    }

    private static List<InputRecord> leftByPrune(Job job, List<InputRecord> records, long heapBytes) {
        OrderHistory orders = history(new Prune(
                "p", ARRIVAL, "t", Instant.parse("2025-01-20T00:00:00Z").toEpochMilli() * 1000));
        PrunedRecords pruned = new PrunedRecords(job, orders, erased(job, orders), Map.of(), heapBytes);
        pruned.search((topic, out) -> records.forEach(out));
        return records.stream().filter(record -> !pruned.isNeedless(record)).toList();
    }

    private static Map<Key, Row> currentRows(Job job, List<InputRecord> records) {
        TopicDecoder decoder = new TopicDecoder(job.table("t"), "in");
        Timeline timeline = new Timeline(job.table("t").rules());
        Map<Key, MemoryPageStore> stores = new HashMap<>();
        records.forEach(record -> decoder.decode(record)
                .changes()
                .forEach(keyed -> timeline.apply(
                        stores.computeIfAbsent(keyed.key(), first -> new MemoryPageStore()),
                        List.of(keyed.change()),
                        Corrections.UNHEARD)));
        Map<Key, Row> rows = new HashMap<>();
        stores.forEach((key, store) -> timeline.versions(
                key, store, version -> rows.compute(key, (same, earlier) -> version.current() ? version.row() : null)));
        return rows;
    }

    private InputPurge purgeOfAda(String input) throws IOException {
        Job job = job(input);
        return new InputPurge(
                job,
                "in",
                erased(
                        job,
                        history(Erase.of("e", ARRIVAL + 1, "t", List.of(new Key("[\"ada\"]")), ALL)
                                .get(0))));
    }

    private static ErasedRecords erased(Job job, OrderHistory orders) {
        return new ErasedRecords(Map.of("t", Mappings.of(job.table("t"))), orders);
    }

    private static OrderHistory history(Order order) {
        return new OrderHistory(List.of(new OrderHistory.Entry(0, order)), List.of());
    }

    private TopicDecoder decoder(String input) throws IOException {
        return new TopicDecoder(job(input).table("t"), "in");
    }

    private Job job(String input) throws IOException {
        return JobFile.read(Files.writeString(
                folder.resolve("job.yaml"),
                "name: j\ntables:\n  t: {key: [id], inputs: [{topic: in, " + input + "}]}\n"));
    }

    private static InputRecord record(String json, long arrival, Map<String, byte[]> headers) {
        return new InputRecord(
                "in", 0, 5, arrival, null, json.replace('\'', '"').getBytes(UTF_8), headers);
    }
}
