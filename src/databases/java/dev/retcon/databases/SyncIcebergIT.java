package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.reference.Events;
import dev.retcon.reference.Json;
import dev.retcon.testkit.TestJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.collections4.CollectionUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two syncs, to a folder and to a REST catalog, hold the model's tables through all that can happen to a job and to them. */
@Timeout(240)
class SyncIcebergIT {

    private static final String HORIZON = "2020-03-01T00:01:00.000000Z";

    private final List<JavaProcess> syncs = new ArrayList<>();

    @TempDir
    Path folder;

    private TestJob job;
    private Seaweed s3;
    private PyIceberg reader;
    private SyncedCustomers customers;
    private String horizon = "";

    @Test
    void theTablesAreTheModels(@TempDir Path storage) throws Exception {
        job = new TestJob(folder, TestJob.CUSTOMERS);

        try (Seaweed started = new Seaweed(storage);
                PyIceberg python = new PyIceberg(started.properties());
                SyncedCustomers opened = new SyncedCustomers(job)) {
            s3 = started;
            reader = python;
            customers = opened;
            Files.write(
                    folder.resolve("catalog"),
                    s3.properties().entrySet().stream().map(Object::toString).toList());
            startSyncs("--audit");
            try (TestJob.Running run = job.start()) {
                customers.send(2_000);
                awaitModel();
                Instant closing = Instant.now();
                List<String> closed = customers.history();
                killSyncsBetweenTwoCommits();
                customers.undo();
                awaitModel();
                for (String table : tables("audit")) {
                    assertThat(knownAt(table, closing)).containsExactlyInAnyOrderElementsOf(comparable(closed));
                }
                tables("history").forEach(this::assertNoSnapshotOverlaps);
                erase();
                run.stop().succeeded();
            }
            customers.declareAColumn();
            customers.fillTheColumn();
            awaitModel();
            prune();
            tables("history").forEach(this::assertAnyEngineCanRead);
            for (JavaProcess sync : syncs) {
                sync.signal("TERM");
                assertThat(sync.awaitSuccess(Duration.ofSeconds(30))).doesNotContain(Seaweed.SECRET);
            }
            assertThat(folder.resolve(SyncProcess.LOG)).content().doesNotContain(Seaweed.SECRET);
        } finally {
            syncs.forEach(JavaProcess::close);
        }
    }

    /** The audit table commits first, so a kill right after that leaves files of the others that no snapshot has. */
    private void killSyncsBetweenTwoCommits() throws Exception {
        Path hint = Path.of(tables("audit").get(0), "metadata", "version-hint.text");
        String before = Files.readString(hint);
        customers.send(1_000);
        soon().pollInterval(Duration.ofMillis(1))
                .until(() -> !Files.readString(hint).equals(before));
        syncs.forEach(JavaProcess::close);
        customers.send(500);
        startSyncs();
        awaitModel();
    }

    private void erase() {
        String note = customers.history().stream()
                .filter(row -> row.startsWith("{\"id\":" + SyncedCustomers.ERASED + ","))
                .flatMap(row -> Events.notesIn(row).stream())
                .findFirst()
                .orElseThrow();
        tables("history", "audit")
                .forEach(table -> assertThat(reader.ask("holders", table, note)).isNotEmpty());
        customers.erase();
        awaitModel();
        soon().untilAsserted(() -> tables("history", "current", "audit")
                .forEach(table -> assertThat(reader.ask("holders", table, note)).isEmpty()));
    }

    private void prune() {
        assertThat(customers.history()).anyMatch(row -> endsBy(row, HORIZON));
        job.command("prune", "--before", HORIZON, "--write").succeeded();
        job.runOnce();
        horizon = HORIZON;
        awaitModel();
    }

    private void assertNoSnapshotOverlaps(String table) {
        JsonNode snapshots = reader.ask("snapshots", table);
        assertThat(snapshots).hasSizeGreaterThan(2);
        for (JsonNode rows : snapshots) {
            Map<JsonNode, String> ends = new HashMap<>();
            rows.valueStream()
                    .sorted(Comparator.comparing(row -> row.get("valid_from").asText()))
                    .forEach(row -> {
                        String end = ends.put(row.get("id"), row.get("valid_to").asText("9999"));
                        assertThat(row.get("valid_from").asText())
                                .isGreaterThanOrEqualTo(Objects.requireNonNullElse(end, ""));
                    });
        }
    }

    private void assertAnyEngineCanRead(String table) {
        assertThat(Json.write(reader.ask("about", table)))
                .contains("\"version\":2", "\"partitions\":0", "\"deletes\":0", "\"codecs\":[\"ZSTD\"]")
                .contains("id long", "score decimal(9, 2)", "active boolean", "home string", "valid_from timestamptz");
    }

    private void awaitModel() {
        List<String> history = comparable(customers.history().stream()
                .filter(row -> !endsBy(row, horizon))
                .toList());
        List<String> current = comparable(customers.current());
        soon().untilAsserted(() -> {
            tables("history").forEach(table -> assertSame(table, comparable(reader.rows(table)), history));
            tables("current").forEach(table -> assertSame(table, comparable(reader.rows(table)), current));
            tables("audit").forEach(table -> assertSame(table, knownAt(table, Instant.now()), history));
        });
    }

    private static void assertSame(String table, List<String> found, List<String> expected) {
        assertThat(CollectionUtils.disjunction(found, expected).stream().limit(4))
                .as("where %s differs", table)
                .isEmpty();
    }

    private List<String> knownAt(String audit, Instant time) {
        return comparable(reader.ask("rows", audit)
                .valueStream()
                .filter(row -> !Instant.parse(row.get("known_from").asText()).isAfter(time))
                .filter(row -> row.get("known_to").isNull()
                        || Instant.parse(row.get("known_to").asText()).isAfter(time))
                .map(row -> Json.write(((ObjectNode) row).remove(List.of("known_from", "known_to", "cause"))))
                .toList());
    }

    /** Without nulls, and with decimals and JSON as text in one spelling. */
    private static List<String> comparable(List<String> rows) {
        return rows.stream()
                .map(text -> {
                    ObjectNode row = (ObjectNode) Json.parse(text);
                    row.properties().removeIf(column -> column.getValue().isNull());
                    for (String column : List.of("score", "home", "tags")) {
                        if (row.path(column).isTextual()
                                && row.get(column).asText().matches("[-\\d\\[{\"].*")) {
                            row.set(column, Json.parse(row.get(column).asText()));
                        }
                    }
                    return Json.write(Json.canonical(row));
                })
                .toList();
    }

    private static boolean endsBy(String row, String time) {
        return Json.parse(row).path("valid_to").asText("9999").compareTo(time) <= 0;
    }

    /** In the folder, and in the catalog. */
    private List<String> tables(String... kinds) {
        return Stream.of(kinds)
                .flatMap(kind ->
                        Stream.of(folder.resolve("lake/crm/customer_" + kind).toString(), "crm.customer_" + kind))
                .toList();
    }

    private void startSyncs(String... more) {
        syncs.clear();
        String[] common = ArrayUtils.addAll(more, "--schema", "crm", "--every", "1s");
        syncs.add(SyncProcess.start(
                job, "128m", Map.of(), ArrayUtils.addAll(common, "--to", "iceberg:" + folder.resolve("lake"))));
        syncs.add(SyncProcess.start(
                job,
                "128m",
                Seaweed.VARIABLES,
                ArrayUtils.addAll(
                        common,
                        "--to",
                        "iceberg:" + s3.catalog(),
                        "--catalog",
                        folder.resolve("catalog").toString())));
    }

    private ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(500))
                .pollInSameThread()
                .ignoreException(IllegalStateException.class)
                .dontCatchUncaughtExceptions()
                .failFast(() -> syncs.forEach(
                        sync -> assertThat(sync.isAlive()).as(sync::output).isTrue()));
    }
}
