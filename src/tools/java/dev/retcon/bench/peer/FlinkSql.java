package dev.retcon.bench.peer;

import dev.retcon.bench.Setup;
import dev.retcon.bench.workload.Shape;
import dev.retcon.config.Job;
import dev.retcon.kafka.client.Clients;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamStatementSet;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * The same outputs in Flink SQL. Streaming SQL has no {@code LEAD}, and its windows drop late rows, so this gathers
 * each key's changes in an array and derives the key's versions again whenever the array changes. Its retract log is
 * Flink's own changelog of the history, as Debezium's JSON, and so repeats the versions of a key that stay as they were.
 *
 * <p>It is spared some of Retcon's work: it writes no {@code version_id}, knows nothing of deletes, cleared fields or
 * bad records, and commits its outputs in separate transactions.
 */
public final class FlinkSql {
    private static final String EVENTS = """
            CREATE TABLE events (%s) WITH (
              'connector' = 'kafka', 'topic' = '%s', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset',
              'properties.group.id' = '%s', %s)""";
    private static final String OUTPUT = """
            CREATE TABLE %s WITH (
              'topic' = '%s', 'key.format' = 'json', 'key.json.timestamp-format.standard' = 'ISO-8601',
              'value.format' = '%s', 'value.%3$s.timestamp-format.standard' = 'ISO-8601',
              'value.%3$s.encode.decimal-as-plain-number' = 'true',
              'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '%2$s', %s, %s)""";
    private static final String UPSERTS =
            "'connector' = 'upsert-kafka', 'sink.buffer-flush.max-rows' = '%s', 'sink.buffer-flush.interval' = '%s ms'";
    private static final String VALIDITY = "valid_from TIMESTAMP_LTZ(3), valid_to TIMESTAMP_LTZ(3), is_current BOOLEAN";
    private static final String VERSIONS = """
            SELECT id, derived.*
            FROM (SELECT id, ARRAY_AGG(ROW(%s, ts)) AS changes FROM (SELECT %s AS id, %s AS ts, %s FROM events) GROUP BY id),
              LATERAL TABLE (versions_of(changes)) AS derived""";

    /** A sink holds a key's retracted versions until their new forms come, so that the two are written as one record. */
    private static final int SINK_BUFFER_CELLS = 240_000;

    private FlinkSql() {}

    public static void define(StreamExecutionEnvironment environment, Job job) {
        Duration interval = Duration.ofMillis(environment.getCheckpointInterval());
        StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
        tables.getConfig().addConfiguration(Configuration.fromMap(tuning(interval)));
        tables.getConfig().addConfiguration(Configuration.fromMap(job.flink()));
        SqlEvents events = SqlEvents.of(Shape.of(job));
        String names = events.each(column -> "`" + column.name() + "`");
        String values = events.each(column -> column.value() + " AS `" + column.name() + "`");
        tables.createTemporarySystemFunction("versions_of", new SqlVersions(events.columns()));
        tables.executeSql(EVENTS.formatted(
                events.declared(), Setup.input(job), job.groupId(), options(Clients.consumerProperties(job.kafka()))));
        // A view that is given as text would be expanded, and so computed, once for each output.
        tables.createTemporaryView(
                "versions", tables.sqlQuery(VERSIONS.formatted(names, events.key(), events.time(), values)));
        createOutputs(tables, job, events);
        StreamStatementSet inserts = tables.createStatementSet()
                .addInsertSql("INSERT INTO history SELECT *, valid_to IS NULL FROM versions")
                .addInsertSql("INSERT INTO current_rows SELECT id, " + names + " FROM versions WHERE valid_to IS NULL");
        if (Setup.log(job).isPresent()) {
            inserts.addInsertSql("INSERT INTO history_log SELECT *, valid_to IS NULL FROM versions");
        }
        inserts.attachAsDataStream();
    }

    private static void createOutputs(StreamTableEnvironment tables, Job job, SqlEvents events) {
        String key = Shape.of(job).key();
        String row = key + " STRING, " + events.each(column -> "`" + column.name() + "` " + column.type());
        String producer = options(Clients.producerProperties(job.kafka()));
        String upserts = UPSERTS.formatted(
                SINK_BUFFER_CELLS / events.columns().size(), job.targetLag().toMillis());
        String history = "history (%s, %s, PRIMARY KEY (%s, valid_from) NOT ENFORCED)".formatted(row, VALIDITY, key);
        String current = "current_rows (%s, PRIMARY KEY (%s) NOT ENFORCED)".formatted(row, key);
        String log = "history_log (%s, %s)".formatted(row, VALIDITY);
        String keyed = "'connector' = 'kafka', 'key.fields' = '" + key + "'";
        tables.executeSql(OUTPUT.formatted(history, Setup.history(job), "json", upserts, producer));
        tables.executeSql(OUTPUT.formatted(current, Setup.current(job), "json", upserts, producer));
        Setup.log(job)
                .ifPresent(topic -> tables.executeSql(OUTPUT.formatted(log, topic, "debezium-json", keyed, producer)));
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

    private static String options(Properties kafka) {
        return kafka.stringPropertyNames().stream()
                .map(name -> "'properties.%s' = '%s'".formatted(name, kafka.getProperty(name)))
                .collect(Collectors.joining(", "));
    }
}
