package dev.retcon.bench;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.Clients;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * The same two tables in Flink SQL. Streaming SQL has no {@code LEAD}, and its windows drop late rows, so this gathers
 * each key's changes in an array and derives the key's versions again whenever the array changes.
 */
final class FlinkSql {
    private static final String COLUMNS = Attribute.each(column -> "`" + column + "`");
    private static final String DECLARED = Attribute.each(column -> "`" + column + "` STRING");

    private static final String EVENTS = """
            CREATE TABLE events (id STRING NOT NULL, ts BIGINT, %s) WITH (
              'connector' = 'kafka', 'topic' = '%s', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset',
              'properties.group.id' = '%s', %s)""";
    private static final String OUTPUT = """
            CREATE TABLE %s WITH (
              'connector' = 'upsert-kafka', 'topic' = '%s',
              'key.format' = 'json', 'key.json.timestamp-format.standard' = 'ISO-8601',
              'value.format' = 'json', 'value.json.timestamp-format.standard' = 'ISO-8601',
              'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '%2$s',
              'sink.buffer-flush.max-rows' = '%s', 'sink.buffer-flush.interval' = '%s ms', %s)""";
    private static final String HISTORY = """
            history (id STRING, %s, valid_from TIMESTAMP_LTZ(3), valid_to TIMESTAMP_LTZ(3), is_current BOOLEAN,
              PRIMARY KEY (id, valid_from) NOT ENFORCED)""".formatted(DECLARED);
    private static final String CURRENT =
            "current_rows (id STRING, %s, PRIMARY KEY (id) NOT ENFORCED)".formatted(DECLARED);
    private static final String VERSIONS = """
            SELECT id, derived.*
            FROM (SELECT id, ARRAY_AGG(ROW(%s, ts)) AS changes FROM events GROUP BY id),
              LATERAL TABLE (versions_of(changes)) AS derived""".formatted(COLUMNS);

    /** Holds a key's retracted versions until their new forms come, so that the two are written as one record. */
    private static final int SINK_BUFFER_ROWS = 30_000;

    private FlinkSql() {}

    static void define(StreamExecutionEnvironment environment, Job job) {
        Duration interval = Duration.ofMillis(environment.getCheckpointInterval());
        StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
        tables.getConfig().addConfiguration(Configuration.fromMap(tuning(interval)));
        tables.getConfig().addConfiguration(Configuration.fromMap(job.flink()));
        tables.createTemporarySystemFunction("versions_of", SqlVersions.class);
        tables.executeSql(EVENTS.formatted(
                DECLARED, Setup.input(job), job.groupId(), options(Clients.consumerProperties(job.kafka()))));
        tables.executeSql(output(HISTORY, Setup.history(job), job));
        tables.executeSql(output(CURRENT, Setup.current(job), job));
        // A view that is given as text would be expanded, and so computed, once for each table.
        tables.createTemporaryView("versions", tables.sqlQuery(VERSIONS));
        tables.createStatementSet()
                .addInsertSql("INSERT INTO history SELECT *, valid_to IS NULL FROM versions")
                .addInsertSql(
                        "INSERT INTO current_rows SELECT id, " + COLUMNS + " FROM versions WHERE valid_to IS NULL")
                .attachAsDataStream();
    }

    private static Map<String, String> tuning(Duration interval) {
        return Map.of(
                "table.exec.mini-batch.enabled", "true",
                // Each checkpoint ends a batch, as it does for Retcon. A timer would only add small ones.
                "table.exec.mini-batch.allow-latency", "1 h",
                // Under a backlog checkpoints are slow, and one that followed at once would find almost no changes.
                "execution.checkpointing.min-pause", interval.toMillis() * 4 / 5 + " ms",
                "table.exec.mini-batch.size", "1000000",
                // A first phase in front of the shuffle would only build each array twice.
                "table.optimizer.agg-phase-strategy", "ONE_PHASE",
                // A key's rows reach the sink in order, so it needs no state of its own to sort them out.
                "table.exec.sink.upsert-materialize", "NONE",
                // Retcon's options demand a uid on each operator, and the planner gives them to some only.
                "pipeline.auto-generate-uids", "true",
                "table.local-time-zone", "UTC");
    }

    private static String output(String table, String topic, Job job) {
        return OUTPUT.formatted(
                table,
                topic,
                SINK_BUFFER_ROWS,
                job.targetLag().toMillis(),
                options(Clients.producerProperties(job.kafka())));
    }

    private static String options(Properties kafka) {
        return kafka.stringPropertyNames().stream()
                .map(name -> "'properties.%s' = '%s'".formatted(name, kafka.getProperty(name)))
                .collect(Collectors.joining(", "));
    }
}
