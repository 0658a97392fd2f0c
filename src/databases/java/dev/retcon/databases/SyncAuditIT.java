package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The audit table in PostgreSQL gives the history as it was at each earlier time. */
@Timeout(120)
class SyncAuditIT {
    private static final String TABLE = """
            tables:
              t:
                key: [id]
                time_type: date
                names: {is_current: null, version_id: null}
                columns: {tier: string}
                inputs: [{topic: "@NAME.in", time: ts}]
            """;
    private static final String ROWS = "select concat_ws(' ', id, tier, valid_from, valid_to) from ";

    private final Map<Instant, List<String>> seen = new LinkedHashMap<>();
    private TestJob job;
    private PostgresServer server;
    private Session sql;

    @Test
    void itRemembersWhatWasKnownAndForgetsWhatItMust(@TempDir Path folder, @TempDir Path database) throws Exception {
        job = new TestJob(folder, TABLE);
        try (PostgresServer started = new PostgresServer(database);
                Session session = new Session(started)) {
            server = started;
            sql = session;
            step(
                    change("ana", "01", "free"),
                    change("ana", "20", "gold"),
                    change("bo", "01", "secret"),
                    change("bo", "20", "7"),
                    change("cy", "01", "3"));
            step(change("ana", "10", "plus"));
            assertRemembered("public", seen);
            assertThat(sql.column("select cause from t_audit where tier = 'plus'"))
                    .singleElement()
                    .asString()
                    .startsWith("late_change " + job.topic("in"));

            job.command("erase", "--key", "bo", "--until", "2020-01-15", "--write")
                    .succeeded();
            job.command("prune", "--before", "2020-01-21", "--write").succeeded();
            step();
            List<String> left = List.of("ana gold 2020-01-20", "bo 7 2020-01-20", "cy 3 2020-01-01");
            assertThat(sql.column(ROWS + "t_history")).containsExactlyInAnyOrderElementsOf(left);
            assertThat(sql.column(ROWS + "t_audit")).containsExactlyInAnyOrderElementsOf(left);
            sync("--schema", "afresh", "--audit");
            assertThat(sql.column("select a::text from afresh.t_audit a"))
                    .containsExactlyInAnyOrderElementsOf(sql.column("select a::text from t_audit a"));

            seen.clear();
            expireLog();
            step(change("ana", "25", "9"));
            assertThat(sync("--schema", "late", "--audit")).contains("has expired, so t_audit begins at");
            assertRemembered("late", seen);
            assertThat(sql.finds("select 1 from late.t_audit where tier = 'gold' and valid_to is not null"))
                    .isTrue();

            missAnErase(folder);
        }
    }

    /** The erase of {@code bo} is so recent that it may have been missed too. So only {@code cy} keeps its earlier rows. */
    private void missAnErase(Path folder) throws Exception {
        String[] iceberg = {"--once", "--audit", "--schema", "crm", "--to", "iceberg:" + folder};
        String lake = folder + "/crm/t_audit";
        try (PyIceberg reader = new PyIceberg(Map.of())) {
            job.command("sync", iceberg).succeeded();
            assertThat(reader.ask("holders", lake, "gold")).isNotEmpty();
            job.send(change("cy", "26", "4"));
            job.command("erase", "--key", "ana", "--write").succeeded();
            job.runOnce();
            expireLog();

            assertThat(List.of(sync(), job.command("sync", iceberg).succeeded().err()))
                    .allSatisfy(said -> assertThat(said).contains("does not go on where t_audit left off"));

            assertThat(sql.column("select id from t_audit")).containsExactlyInAnyOrder("bo", "cy", "cy", "cy");
            assertThat(reader.rows(lake)).hasSize(4);
            assertThat(reader.ask("holders", lake, "gold")).isEmpty();
        }
        seen.replaceAll((time, rows) ->
                rows.stream().filter(row -> row.startsWith("cy ")).toList());
        seen.put(Instant.now(), sql.column(ROWS + "t_history"));
        assertRemembered("public", seen);
    }

    @Test
    void aRetypedColumnKeepsItsEarlierValuesInBothTargets(@TempDir Path folder, @TempDir Path database)
            throws Exception {
        job = new TestJob(folder, TABLE);
        Topics.prepare(job.job());
        String insert =
                "{\"id\":\"%s\",\"tier\":%s,\"valid_from\":\"2020-01-01\",\"_action\":\"INSERT\",\"_revision\":%d}";
        String[] iceberg = {"--once", "--audit", "--schema", "crm", "--to", "iceberg:" + folder};
        try (PostgresServer started = new PostgresServer(database);
                Session session = new Session(started);
                PyIceberg reader = new PyIceberg(Map.of())) {
            server = started;
            job.sendTo(log(), List.of(insert.formatted("ana", "\"free\"", 1)));
            sync("--audit");
            job.command("sync", iceberg).succeeded();
            job.edit(TABLE.replace("tier: string", "tier: long"));
            job.sendTo(log(), List.of(insert.formatted("bo", "\"gold\"", 2), insert.formatted("cy", "3", 3)));

            assertThat(List.of(sync(), job.command("sync", iceberg).succeeded().err()))
                    .allSatisfy(
                            said -> assertThat(said).contains("earlier values in tier_old1", "do not fit its type"));
            assertThat(session.column("select format('%s,%s,%s', id, tier_old1, tier + 1) from t_audit"))
                    .containsExactlyInAnyOrder("ana,free,", "bo,,", "cy,,4");
            assertThat(reader.ask("rows", folder + "/crm/t_audit")
                            .valueStream()
                            .map(row -> row.get("tier_old1") + " " + row.get("tier")))
                    .containsExactlyInAnyOrder("\"free\" null", "null null", "null 3");
        }
    }

    private String log() {
        return job.job().tables().get(0).outputs().get(1).topic();
    }

    /** Only the first sync is asked for the audit table. */
    private String step(String... changes) {
        job.send(changes);
        job.runOnce();
        String said = sql.finds("select 1 where to_regclass('t_audit') is null") ? sync("--audit") : sync();
        seen.put(Instant.now(), sql.column(ROWS + "t_history"));
        return said;
    }

    private void assertRemembered(String schema, Map<Instant, List<String>> histories) {
        histories.forEach((time, rows) -> assertThat(sql.column(ROWS
                        + schema
                        + ".t_audit where known_from <= '%s' and (known_to is null or '%<s' < known_to)"
                                .formatted(time)))
                .as("as known at %s", time)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(rows));
    }

    private void expireLog() throws Exception {
        Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
        TopicReader.stableEnds(job.job().kafka(), log())
                .forEach((partition, end) -> all.put(partition, RecordsToDelete.beforeOffset(end)));
        TestBroker.shared().admin().deleteRecords(all).all().get();
    }

    private String sync(String... more) {
        return job.command("sync", ArrayUtils.addAll(more, "--once", "--to", server.url()))
                .succeeded()
                .err();
    }

    private static String change(String id, String day, String tier) {
        return "{\"id\":\"%s\",\"ts\":\"2020-01-%s\",\"tier\":\"%s\"}".formatted(id, day, tier);
    }
}
