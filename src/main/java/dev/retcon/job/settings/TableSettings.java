package dev.retcon.job.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.config.secret.Hmac;
import dev.retcon.engine.model.Rules;
import dev.retcon.engine.text.Sha256;
import dev.retcon.job.settings.RecordedTable.RecordedOutput;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.output.Subjects;
import dev.retcon.state.Documents;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Spells a table's settings out for the state. The spelling is a stored format. What is unset is left out, so a
 * setting that a later release adds does not read as an edit.
 */
public final class TableSettings {
    private static final TopicFacts NO_TOPIC = new TopicFacts("", 0, 0);

    private TableSettings() {}

    /** A topic that is not among {@code topics} is recorded with an empty id. */
    public static RecordedTable record(Table table, Map<String, TopicFacts> topics) {
        List<String> columns = table.columns().entrySet().stream()
                .map(column -> column.getKey() + ": " + column.getValue())
                .toList();
        Map<String, RecordedOutput> outputs = new HashMap<>();
        for (Output output : table.outputs()) {
            TopicFacts topic = topics.getOrDefault(output.topic(), NO_TOPIC);
            String form = word(output.rows()) + " as " + word(output.style())
                    + (output.schema() == Output.Schema.NONE ? "" : " with schema " + word(output.schema()));
            outputs.put(
                    output.topic(),
                    new RecordedOutput(form, topic.id(), topic.partitions(), Subjects.keyId(table, output)));
        }
        Map<String, Map<String, String>> inputs = new HashMap<>();
        Map<String, String> inputTopicIds = new HashMap<>();
        for (Input input : table.inputs()) {
            inputTopicIds.put(
                    input.topic(), topics.getOrDefault(input.topic(), NO_TOPIC).id());
            inputs.put(input.id().toString(), of(input));
        }
        return new RecordedTable(
                fixed(table),
                repairable(table),
                columns,
                outputs,
                inputs,
                inputTopicIds,
                RecordedSources.of(table.rules()));
    }

    /** Tells whether a job, or one of its topics, is other than at the last run. Comments and layout do not count. */
    public static String digest(Job job, Map<String, TopicFacts> topics) {
        Map<String, RecordedTable> tables =
                job.tables().stream().collect(Collectors.toMap(Table::name, table -> record(table, topics)));
        List<Object> settings = List.of(
                job.kafka(),
                job.flink(),
                job.targetLag(),
                job.groupId(),
                job.transactionalIdPrefix(),
                job.acceptInputLoss(),
                tables,
                topics);
        return Sha256.hex(new String(Documents.write(settings), UTF_8));
    }

    private static Map<String, String> fixed(Table table) {
        Map<String, String> settings = new HashMap<>();
        put(settings, "key", table.key());
        put(settings, "time_type", table.timeType());
        put(settings, "lineage", table.lineage());
        for (OwnColumn column : OwnColumn.values()) {
            put(settings, "names." + column.defaultName(), table.names().get(column));
        }
        return settings;
    }

    private static Map<String, String> repairable(Table table) {
        Rules rules = table.rules();
        Map<String, String> settings = new HashMap<>();
        if (!rules.tracksAll()) {
            String setting = rules.tracking() == Rules.Tracking.ONLY_LISTED ? "track" : "track_except";
            put(settings, setting, new TreeSet<>(rules.listed()));
        }
        rules.sources().prefer().forEach((column, order) -> put(settings, "prefer." + column, order));
        if (!rules.sources().presentIn().isEmpty()) {
            put(settings, "present_in", new TreeSet<>(rules.sources().presentIn()));
        }
        put(settings, "new_version", rules.newVersion());
        put(settings, "valid_to", rules.validTo());
        put(settings, "open_end", table.openEnd());
        put(settings, "max_row_bytes", table.maxRowBytes());
        return settings;
    }

    static Map<String, String> of(Input input) {
        Map<String, String> settings = new HashMap<>();
        put(settings, "format", input.format());
        put(settings, "object", input.object());
        put(settings, "time", input.time());
        put(settings, "time_unit", input.timeUnit());
        put(settings, "time_zone", input.timeZone());
        put(settings, "time_format", input.timeFormat());
        put(settings, "future", input.future() == Input.Future.WAIT ? input.future() : null);
        put(settings, "max_future", input.maxFuture());
        put(settings, "sequence", input.sequence());
        put(settings, "sequence_wins", input.sequenceWins());
        put(settings, "rows", input.rows());
        put(settings, "until", input.until());
        put(settings, "nulls", input.nulls());
        put(settings, "fields", new TreeMap<>(input.fields()));
        put(settings, "row", input.row());
        put(settings, "null_values", input.nullValues().isEmpty() ? null : input.nullValues());
        put(settings, "hmac_key", input.hmacKey() == null ? null : new Hmac(input.hmacKey()).fingerprint());
        put(settings, "include", input.include());
        put(settings, "exclude", input.exclude());
        put(settings, "delete_when", input.deleteWhen());
        put(settings, "restore_when", input.restoreWhen());
        put(settings, "erase_when", input.eraseWhen());
        put(settings, "truncate_when", input.truncateWhen());
        put(settings, "only_when", input.onlyWhen());
        put(settings, "tombstones", input.tombstones());
        return settings;
    }

    private static void put(Map<String, String> settings, String name, @Nullable Object value) {
        if (value instanceof Enum<?> constant) {
            settings.put(name, word(constant));
        } else if (value instanceof Input.Condition condition) {
            Map<String, String> clauses = new TreeMap<>();
            condition
                    .values()
                    .forEach((field, texts) ->
                            clauses.put(field, (condition.negated().contains(field) ? "not " : "") + texts));
            settings.put(name, clauses.toString());
        } else if (value != null) {
            settings.put(name, value.toString());
        }
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
