package dev.retcon.sync.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Literal;
import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.output.Cells;
import dev.retcon.sync.Bookmark;
import dev.retcon.sync.Stage;
import dev.retcon.sync.StagedRow;
import dev.retcon.sync.SyncTable;
import dev.retcon.sync.iceberg.storage.FolderWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commits to a table in a folder, with files so small that a change concerns only some of them. */
class ExchangeTest {
    private static final SyncTable HISTORY = history();
    private static final Place PLACE =
            new Place(new Bookmark(new Cursor("topic", List.of(3L, 4L)), 5, Instant.EPOCH), null);
    private static final int KEYS = 600;

    private final Random random = new Random(3);

    /** The starts of each key's versions, with their values. */
    private final Map<Long, NavigableMap<Long, Long>> model = new TreeMap<>();

    private Map<List<Long>, String> written = Map.of();

    @TempDir
    Path folder;

    @BeforeEach
    void makeTable() {
        load().createIfMissing()
                .updateProperties()
                .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "12000")
                .commit();
        for (long key = -KEYS / 2; key < KEYS / 2; key++) {
            for (long from = 0; from < 100; from += 20) {
                change(key, from);
            }
        }
        commit();
    }

    @Test
    void anyChangesGiveTheModelAndLeaveFewFiles() {
        int before = load().files().size();
        for (int round = 0; round < 30; round++) {
            for (int i = random.nextInt(4); i >= 0; i--) {
                long key = random.nextInt(KEYS + 20) - KEYS / 2;
                change(key, random.nextBoolean() ? 100 + round : random.nextInt(130));
                if (random.nextBoolean()) {
                    model.get(key)
                            .remove(model.get(key)
                                    .floorKey((long) random.nextInt(200)
                                            + model.get(key).firstKey()));
                }
            }
            commit();
            assertHoldsModel();
        }
        assertThat(load().files()).hasSizeLessThan(before + 16);
    }

    @Test
    void changesInOrderNeitherReadNorWriteTheClosedHistory() throws IOException {
        List<DataFile> closed = load().files().stream()
                .filter(file -> file.location().contains(RowFile.CLOSED))
                .toList();
        assertThat(closed).hasSizeGreaterThan(3);
        for (DataFile file : closed) {
            Files.delete(Path.of(file.location()));
        }
        for (long key = -KEYS / 2; key < KEYS / 2; key += 7) {
            change(key, 90);
        }
        commit();

        assertThat(load().files())
                .extracting(DataFile::location)
                .containsAll(closed.stream().map(DataFile::location).toList());
    }

    @Test
    void anOverlapWithARowInAnotherFileIsRefused() {
        assertThatThrownBy(() -> prepare(load(), Map.of(List.of(5L, 25L), "5 1 25 30")))
                .hasMessageContaining("overlap");
        assertThatThrownBy(() -> prepare(load(), Map.of(List.of(5L, 90L), "5 1 90 95")))
                .hasMessageContaining("overlap");
    }

    @Test
    void thePlaceOutlastsACompactionAndNoOtherWrite() {
        KeptTable kept = load();
        Table table = kept.createIfMissing();
        ParquetRows parquet = parquet(kept);
        RewriteFiles compaction = table.newRewrite();
        SortedFiles mixed = new SortedFiles(parquet, "part-", List.of());
        try (mixed) {
            for (DataFile file : kept.files()) {
                parquet.read(RowFile.of(file, table.schema(), HISTORY), row -> mixed.write(new byte[0], row));
                compaction.deleteFile(file);
            }
        }
        mixed.files().forEach(compaction::addFile);
        compaction.commit();
        assertThat(load().place()).contains(PLACE);
        table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        assertThat(load().place()).contains(PLACE);

        change(7, 30);
        change(8, 200);
        commit();
        assertHoldsModel();
        load().createIfMissing().newDelete().deleteFile(load().files().get(0)).commit();
        assertThat(load().place()).isEmpty();
    }

    @Test
    void aWriterWhoseFilesWereTakenForStraysCannotCommit() throws IOException {
        Exchange slow = prepare(load(), Map.of(List.of(999L, 1L), "999 1 1 null"));
        new Housekeeping(Duration.ofDays(1), notice -> {}).run(load().createIfMissing(), PLACE, true);

        try (Stream<Path> files = Files.list(folder.resolve("t_history/data"))) {
            assertThat(files).hasSameSizeAs(load().files());
        }
        assertThatThrownBy(() -> slow.commit(PLACE, false)).isInstanceOf(CommitFailedException.class);
        assertHoldsModel();
    }

    private void change(long key, long from) {
        model.computeIfAbsent(key, any -> new TreeMap<>()).put(from, random.nextLong());
    }

    private void commit() {
        Map<List<Long>, String> now = new HashMap<>();
        model.forEach((key, versions) -> versions.forEach((from, value) ->
                now.put(List.of(key, from), key + " " + value + " " + from + " " + versions.higherKey(from))));
        Map<List<Long>, String> news = new HashMap<>(now);
        written.forEach((identity, row) -> news.merge(identity, "", (newer, gone) -> newer.equals(row) ? null : newer));
        prepare(load(), news).commit(PLACE, false);
        written = now;
    }

    /** @param news a row's values with spaces between them, or nothing for a row that goes */
    private Exchange prepare(KeptTable table, Map<List<Long>, String> news) {
        IcebergStage stage = new IcebergStage(parquet(table).layout(), false, column -> {});
        news.forEach((identity, row) -> {
            Iterator<String> values = List.of(
                            (row.isEmpty() ? identity.get(0) + " null " + identity.get(1) + " null" : row).split(" "))
                    .iterator();
            Cells cells = new Cells(new HashMap<>());
            List.of("id", "v", "valid_from", "valid_to")
                    .forEach(column -> cells.values().put(column, Literal.ofJson(values.next())));
            stage.add(
                    row.isEmpty() ? Stage.Effect.REMOVE : Stage.Effect.PUT,
                    StagedRow.of(cells, HISTORY.columns().keySet()));
        });
        stage.close();
        Exchange exchange = new Exchange(table, false, notice -> {});
        exchange.write(stage);
        return exchange;
    }

    private void assertHoldsModel() {
        KeptTable table = load();
        List<String> rows = new ArrayList<>();
        for (DataFile file : table.files()) {
            parquet(table)
                    .read(RowFile.of(file, table.createIfMissing().schema(), HISTORY), row -> rows.add(spell(row)));
        }
        assertThat(rows.stream().sorted().toList())
                .isEqualTo(written.values().stream().sorted().toList());
    }

    private static String spell(PackedRow row) {
        return IntStream.range(0, 4)
                .mapToObj(i -> row.isNull(i) ? "null" : Long.toString(row.number(i)))
                .collect(Collectors.joining(" "));
    }

    private KeptTable load() {
        return new KeptTable(new FolderWarehouse(folder), "crm", "crm", HISTORY);
    }

    private static ParquetRows parquet(KeptTable table) {
        return new ParquetRows(
                table.createIfMissing(),
                new RowLayout(HISTORY, table.columns().fields()),
                table.columns().metricsProperties());
    }

    private static SyncTable history() {
        var table = JobFile.parse("""
            name: crm
            tables:
              t:
                key: [id]
                time_type: number
                names: {is_current: null, version_id: null}
                columns: {id: long, v: long}
                inputs: [{topic: in, time: ts}]
            """, Path.of("."), Map.of()).tables().get(0);
        return new SyncTable(table, SyncTable.Role.HISTORY, table.outputs().get(0));
    }
}
