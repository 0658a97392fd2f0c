package dev.retcon.databases;

import static dev.retcon.databases.Outputs.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What {@code sync} does to tables, and what it leaves alone. */
@Timeout(120)
class SyncTablesIT {
    private static final String ANA = row("ana", "free", 1, null);
    private static final String BO = row("bo", "gold", 1, null);

    private static PostgresServer server;
    private static Session sql;

    @TempDir
    Path folder;

    private Outputs outputs;
    private TestJob job;
    private String history;

    @BeforeAll
    static void start(@TempDir Path database) throws Exception {
        server = new PostgresServer(database);
        sql = new Session(server).run("set timezone = 'UTC'");
    }

    @AfterAll
    static void stop() throws Exception {
        sql.close();
        server.close();
    }

    @BeforeEach
    void makeTopics() {
        outputs = new Outputs(folder);
        job = outputs.job;
        history = outputs.table("t_history");
    }

    @Test
    void typesAreRealAndNamesAndValuesStayText() {
        String longName = "é".repeat(40);
        job = new TestJob(folder, """
                tables:
                  Order:
                    key: [select]
                    max_row_bytes: 5000
                    columns: {'say "hi"; --?%%s': string, gone: long, Sum: decimal, s: boolean, t: date, at: timestamp,
                              xmin: json, %s1: string, %<s2: string}
                    inputs: [{topic: "@NAME.in", time: ts, delete_when: {op: delete}}]
                """.formatted(longName));
        String table = '"' + job.name() + "\".\"Order_current\"";
        job.send(
                """
                {"select":"a'b","ts":"2025-01-01","say \\"hi\\"; --?%s":"\\\\N\\t\\"\\r\\n\\\\.\\n'); --😀",
                 "gone":9223372036854775807,"Sum":12345678901234567890.000000001,"s":true,"t":"0001-01-01",
                 "at":"9999-12-31T23:59:59.999999Z","xmin":{"a":["\\u0000","\\\\u0000"]}}""",
                "{\"select\":\"nul\",\"ts\":\"2025-01-01\",\"%s1\":\"a\\u0000b\",\"%<s2\":\"\"}".formatted(longName),
                "{\"select\":\"nul\\u0000\",\"ts\":\"2025-01-01\"}",
                "{\"select\":\"%s1\",\"ts\":\"2025-01-01\"}".formatted("k".repeat(3000)),
                "{\"select\":\"%s2\",\"ts\":\"2025-01-01\"}".formatted("k".repeat(3000)));
        job.runOnce();

        assertThat(once().succeeded().err()).contains("U+FFFD", "ends in a hash", "cannot call a column xmin");
        assertThat(String.join(", ", sql.columnsOf(table)))
                .matches("select text, say \"hi\"; --\\?%s text, gone bigint, Sum numeric, s boolean, t date,"
                        + " at timestamp with time zone, xmin_\\w{8} jsonb, é{27}_\\w{8} text, é{27}_\\w{8} text");
        assertThat(sql.rows("select * from " + table + " where s").get(0).values())
                .containsExactlyInAnyOrder(
                        "a'b",
                        "\\N\t\"\r\n\\.\n'); --😀",
                        "9223372036854775807",
                        "12345678901234567890.000000001",
                        "t",
                        "0001-01-01",
                        "9999-12-31 23:59:59.999999+00",
                        "{\"a\": [\"\ufffd\", \"\\\\u0000\"]}");
        assertThat(sql.rows("select * from " + table + " where \"select\" = 'nul'")
                        .get(0)
                        .values())
                .containsExactlyInAnyOrder("nul", "a\ufffdb", "");
        assertThat(sql.column("select count(*) from " + table)).containsExactly("5");

        job.send(
                "{\"select\":\"nul\\u0000\",\"ts\":\"2025-02-01\",\"op\":\"delete\"}",
                "{\"select\":\"%s1\",\"ts\":\"2025-02-01\",\"op\":\"delete\"}".formatted("k".repeat(3000)),
                "{\"select\":\"nul\",\"ts\":\"2025-02-01\",\"xmin\":\"%s\"}".formatted("x".repeat(5000)));
        job.runOnce();
        assertThat(once().succeeded().out()).contains("Order_current: 1 row written, 2 deleted");
        assertThat(sql.column("select \"select\" from " + table + " where _too_large"))
                .containsExactly("nul");
    }

    @Test
    void currentRowsArePickedFromAHistoryAndNothingIsWrittenTwice() {
        outputs.put(ANA, BO);
        once().succeeded();
        outputs.put(row("ana", "free", 1, 5), row("ana", "plus", 5, null), row("bo", "gold", 1, 7));
        once().succeeded();

        sql.assertHolds(outputs.table("t_current"), List.of("{\"id\":\"ana\",\"tier\":\"plus\"}"));
        assertThat(once("--full").succeeded().out().lines())
                .hasSize(2)
                .allMatch(line -> line.endsWith("0 rows written, 0 deleted."));
        assertThat(sql.column("select indexdef from pg_indexes where schemaname = '" + job.name() + "'"))
                .anyMatch(index -> index.matches("CREATE UNIQUE.*t_history.*\\(id, valid_from\\)"))
                .anyMatch(index -> index.matches("CREATE UNIQUE.*t_current.*\\(id\\)"))
                .anyMatch(index -> index.endsWith("(id, valid_to, valid_from)"));
    }

    @Test
    void versionsThatOverlapWaitUntilTheyNoLongerDo() {
        outputs.put(ANA);
        once().succeeded();
        outputs.put(row("ana", "plus", 5, null));
        assertThat(once().refused()).contains("overlap");
        sql.assertHolds(history, List.of(ANA));

        outputs.put(row("ana", "free", 1, 5));
        once().succeeded();
        sql.assertHolds(history, List.of(row("ana", "free", 1, 5), row("ana", "plus", 5, null)));
    }

    @Test
    void aRowGoesAlthoughItsTombstoneWasCompactedAway() throws Exception {
        remakeTopic(Map.of(
                "cleanup.policy", "compact",
                "delete.retention.ms", "100",
                "segment.ms", "100",
                "min.cleanable.dirty.ratio", "0"));
        outputs.put(ANA, BO);
        once().succeeded();
        outputs.remove(BO);
        await().atMost(Duration.ofSeconds(60)).until(() -> {
            outputs.put(ANA);
            return job.records("history").stream().allMatch(record -> record.value() != null);
        });

        assertThat(once().succeeded().err()).contains("may have lost tombstones");
        sql.assertHolds(history, List.of(ANA));
        sql.assertHolds(outputs.table("t_current"), List.of("{\"id\":\"ana\",\"tier\":\"free\"}"));
    }

    @Test
    void aTopicThatWasMadeAnewIsFollowedAlthoughItHasPassedTheOldOffsets() throws Exception {
        outputs.put(ANA);
        try (TestJob.Running sync = job.follow("sync", arguments())) {
            awaitHistory(ANA);
            remakeTopic(Map.of("cleanup.policy", "compact"));
            outputs.put(BO, row("cy", "free", 1, null));
            awaitHistory(BO, row("cy", "free", 1, null));
            assertThat(sync.stop().succeeded().err()).contains("was made anew");
        }
    }

    @Test
    void wideRowsAndADeepKeyPassThroughASmallHeap() {
        String[] rows = IntStream.range(0, 20_000)
                .mapToObj(from -> row("ana", from % 100 == 0 ? "x".repeat(900_000) : "free", from, from + 1))
                .toArray(String[]::new);
        outputs.put(rows);
        try (JavaProcess sync = SyncProcess.start(job, "64m", Map.of(), arguments("--once"))) {
            sync.awaitSuccess(Duration.ofSeconds(90));
        }
        assertThat(sql.column("select count(*) || ' ' || sum(length(tier)) from " + history))
                .containsExactly("20000 " + (200 * 900_000 + 19_800 * 4));
        sql.run("analyze " + history);
        assertThat(sql.column("explain select tier from " + history
                        + " where id = 'ana' and 19990 >= valid_from and (19990 < valid_to or valid_to is null)"))
                .anyMatch(step -> step.contains("t_history_id_valid_to_valid_from_idx"));
    }

    @Test
    void hundredsOfColumnsFitAndARowPastTheServersLimitIsNamed() {
        List<String> columns = IntStream.range(0, 600).mapToObj(i -> "c" + i).toList();
        job.edit(Outputs.settings("columns: {tier: string, " + String.join(": string, ", columns) + ": string}"));
        IntFunction<String> filled = count -> columns.stream()
                .limit(count)
                .map(column -> ",\"" + column + "\":\"001Dn00000AbCdEIAZ\"")
                .collect(Collectors.joining("", ANA.replace("}", ""), "}"));
        outputs.put(filled.apply(400));
        once().succeeded();
        outputs.put(filled.apply(600));

        assertThat(once().refused()).contains("row is too big", "fewer columns");
        sql.assertHolds(history, List.of(filled.apply(400)));
    }

    @Test
    void aColumnIsRetypedOrDroppedOnlyOnceTheRowsAgree() {
        outputs.put(ANA);
        once().succeeded();
        job.edit(Outputs.settings("columns: {tier: long}"));
        assertThat(once().refused()).contains("do not fit", "rebuild").doesNotContain("free");
        job.edit(Outputs.settings("columns: {level: long}"));
        assertThat(once().refused()).contains("does not declare: tier");
        assertThat(sql.column("select tier from " + history)).containsExactly("free");

        String rebuilt = ANA.replace("\"tier\":\"free\"", "\"level\":3");
        outputs.put(rebuilt);
        once().succeeded();
        sql.assertHolds(history, List.of(rebuilt));
        job.edit(Outputs.settings("columns: {level: decimal}"));
        once().succeeded();
        sql.assertHolds(history, List.of(rebuilt));
        assertThat(sql.columnsOf(history)).contains("level numeric");
    }

    @Test
    void aTableThatItDidNotCreateIsLeftAlone() {
        outputs.put(ANA);
        once().succeeded();
        sql.run("alter table " + history + " rename to old");
        sql.run("create table " + history + " (like " + outputs.table("old") + " including all)");
        outputs.put(BO);

        assertThat(once().refused()).contains("t_history exists", "did not create it");
        sql.assertHolds(history, List.of());
        sql.assertHolds(outputs.table("old"), List.of(ANA));

        sql.run("drop table " + history);
        once().succeeded();
        sql.assertHolds(history, List.of(ANA, BO));
    }

    @Test
    void aSecondSyncAndAnotherJobAreRefused() {
        outputs.put(ANA);
        try (TestJob.Running first = job.follow("sync", arguments())) {
            awaitHistory(ANA);
            assertThat(once().refused()).contains("Another `retcon sync` is writing to");
            first.stop().succeeded();
        }
        assertThat(new Outputs(folder).job.command("sync", arguments("--once")).refused())
                .contains("belongs to the job " + job.name());
        sql.assertHolds(history, List.of(ANA));
    }

    /** Release 0.2.0 had no lease columns, and claimed a table with this session lock. */
    @Test
    void theTablesOfAnEarlierReleaseGoOnOnceItsSyncHasEnded() throws Exception {
        outputs.put(ANA);
        once().succeeded();
        sql.run("alter table " + outputs.table("_retcon_sync") + " drop claimed_by, drop claimed_at");
        sql.run("comment on table " + outputs.table("_retcon_sync")
                + " is 'The tables that retcon sync has made, and how far each has read its topic.'");
        outputs.put(BO);
        try (Session earlier = new Session(server)) {
            earlier.run("select pg_advisory_lock(hashtextextended('retcon %s', 0))"
                    .formatted(outputs.table("\"t_history\"")));
            assertThat(once().refused()).contains("Another `retcon sync` is writing to");
        }

        assertThat(once().succeeded().err()).doesNotContain("is compared");
        sql.assertHolds(history, List.of(ANA, BO));
    }

    @Test
    void itWaitsWhileTheServerIsReadOnly() throws Exception {
        outputs.put(ANA);
        try (JavaProcess sync = SyncProcess.start(job, "64m", Map.of(), arguments());
                Session admin = new Session(server)) {
            awaitHistory(ANA);
            try {
                admin.run("alter system set default_transaction_read_only = on", "select pg_reload_conf()");
                await().atMost(Duration.ofSeconds(30)).until(() -> sync.output().contains("read-only transaction"));
                outputs.put(BO);
            } finally {
                admin.run("alter system reset default_transaction_read_only", "select pg_reload_conf()");
            }
            awaitHistory(ANA, BO);
        }
    }

    @Test
    void columnsAreSuggestedWhereNoneAreDeclared() {
        job.edit(Outputs.settings(""));
        outputs.put("{\"id\":\"ana\",\"zip\":\"00100\",\"seats\":\"3\",\"First Day\":\"2025-01-01\",\"valid_from\":1}");

        assertThat(once().refused())
                .contains("id: string", "zip: string", "seats: long", "\"First Day\": date")
                .doesNotContain("valid_from");
    }

    private Outcome once(String... more) {
        return job.command(
                "sync",
                arguments(Stream.concat(Stream.of("--once"), Stream.of(more)).toArray(String[]::new)));
    }

    private String[] arguments(String... more) {
        return Stream.concat(Stream.of("--to", server.url(), "--schema", job.name()), Stream.of(more))
                .toArray(String[]::new);
    }

    private void awaitHistory(String... rows) {
        await().atMost(Duration.ofSeconds(30))
                .ignoreException(IllegalStateException.class)
                .untilAsserted(() -> sql.assertHolds(history, List.of(rows)));
    }

    private void remakeTopic(Map<String, String> settings) throws Exception {
        TestBroker.shared().admin().deleteTopics(List.of(outputs.topic())).all().get();
        TestBroker.shared().createTopic(outputs.topic(), 2, settings);
    }
}
