package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.FreePort;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.consumers.Manual;
import dev.retcon.reference.Events;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Settings;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.apache.kafka.connect.cli.ConnectStandalone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A Kafka Connect worker runs Debezium's JDBC sink into PostgreSQL, with the manual's settings. */
@Timeout(240)
class ConnectSinkIT {
    private static final String TABLE = """
            key: [id]
            columns: {tier: string, name: string, score: 'decimal(9,2)', active: boolean, note: string, home: json,
                      tags: json}
            inputs:
              - {topic: "@NAME.in", time: t, sequence: [seq], delete_when: {op: delete}, restore_when: {op: restore},
                 erase_when: {op: erase}}
            outputs:
              - {topic: customer_history, rows: history, style: upsert, schema: connect}
              - {topic: customer_current, rows: current, style: upsert, schema: connect}
            """;

    @TempDir
    Path folder;

    @Test
    void theTablesAreTheModelsAfterLateChangesAndDeletes(@TempDir Path database) throws Exception {
        TestJob job = new TestJob(folder, "target_lag: 1s\ntables:\n  customer:\n" + TABLE.indent(4));
        Settings settings = Settings.of(TABLE.replace("@NAME", job.name()));
        Events events = new Events(settings, new Events.Shape(40, 30, 0.1, 0.01));
        Random random = new Random(17);
        try (PostgresServer server = new PostgresServer(database);
                Session sql = new Session(server);
                Feed feed = new Feed(TestBroker.shared().address(), settings);
                TestJob.Running run = job.start();
                JavaProcess worker = startWorker(server)) {
            for (int round = 0; round < 3; round++) {
                for (int i = 0; i < 300; i++) {
                    feed.send(events.next(random));
                }
                await().atMost(Duration.ofSeconds(60))
                        .pollInterval(Duration.ofMillis(500))
                        .dontCatchUncaughtExceptions()
                        .ignoreException(IllegalStateException.class)
                        .failFast(() -> assertThat(worker.output() + Files.readString(folder.resolve("connect.log")))
                                .doesNotContain("unrecoverable", "Stopping after", "Stopping due to"))
                        .untilAsserted(() -> {
                            sql.assertHolds("customer_history", feed.model().history());
                            sql.assertHolds("customer_current", feed.model().current());
                        });
            }
            run.stop().succeeded();
            for (String topic : List.of("customer_history", "customer_current")) {
                assertThat(TestBroker.shared().records(topic)).anyMatch(record -> record.value() == null);
            }
            assertThat(sql.columnsOf("customer_history"))
                    .contains("valid_from timestamp(6) with time zone", "score numeric(9,2)", "home json");

            // Retcon's own way to the same database reads these outputs too.
            job.command("sync", "--to", server.url(), "--schema", "synced", "--once")
                    .succeeded();
            sql.assertHolds("synced.customer_history", feed.model().history());
        }
    }

    private JavaProcess startWorker(PostgresServer server) throws IOException {
        Path worker = Files.writeString(folder.resolve("worker.properties"), """
                bootstrap.servers=%s
                listeners=http://127.0.0.1:%d
                offset.storage.file.filename=%s
                plugin.discovery=service_load
                key.converter=org.apache.kafka.connect.storage.StringConverter
                value.converter=org.apache.kafka.connect.storage.StringConverter
                """.formatted(
                        TestBroker.shared().address(), FreePort.next(), folder.resolve("offsets")));
        Path sink = Files.writeString(
                folder.resolve("sink.properties"),
                Manual.blocks("docs/outputs.md", "Kafka Connect", "properties").get(0)
                        + "name=sink\nconnection.url=" + server.jdbcUrl()
                        + "\nconnection.username=postgres\nconnection.password=unchecked\n");
        return JavaProcess.of(ConnectStandalone.class.getName(), folder.resolve("connect.out"))
                .options(
                        "-Xmx512m",
                        "-Dlog4j2.configurationFile=conf/log4j2.properties",
                        "-Dretcon.log=" + Files.createFile(folder.resolve("connect.log")))
                .start(List.of(worker.toString(), sink.toString()));
    }
}
