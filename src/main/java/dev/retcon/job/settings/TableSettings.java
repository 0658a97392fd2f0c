package dev.retcon.job.settings;

import dev.retcon.config.Input;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.config.secret.Hmac;
import dev.retcon.engine.rules.Rules;
import dev.retcon.job.settings.RecordedTable.Column;
import dev.retcon.job.settings.RecordedTable.RecordedOutput;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.output.Subjects;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lists which settings of a table are stored, and under which names. That is all that it takes to make the table and
 * its inputs again, except for the job's registry, and a secret, of which only a fingerprint is kept.
 *
 * <p>A new setting is one line in {@link #fixed}, {@link #repairable} or {@link #of(Input)}. Its default must be left
 * out, or every stored table would read as edited: {@code put} leaves out null, false and what is empty, and any other
 * default is passed as null. The components of a value's record and the constants of its enum become a stored format.
 */
public final class TableSettings {
    private static final TopicFacts NO_TOPIC = new TopicFacts("", 0, 0);

    private TableSettings() {}

    /** A topic that is not among {@code topics} is recorded with an empty id. */
    public static RecordedTable record(Table table, Map<String, TopicFacts> topics) {
        List<Column> columns = table.columns().entrySet().stream()
                .map(column -> new Column(column.getKey(), column.getValue()))
                .toList();
        Map<String, RecordedOutput> outputs = new HashMap<>();
        for (Output output : table.outputs()) {
            TopicFacts topic = topics.getOrDefault(output.topic(), NO_TOPIC);
            RecordedOutput.Format format = new RecordedOutput.Format(output.rows(), output.style(), output.schema());
            outputs.put(
                    output.topic(),
                    new RecordedOutput(format, topic.id(), topic.partitions(), Subjects.keyId(table, output)));
        }
        Map<String, SettingValues> inputs = new HashMap<>();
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

    private static SettingValues fixed(Table table) {
        SettingValues.Builder settings = new SettingValues.Builder()
                .put("key", table.key())
                .put("time_type", table.timeType())
                .putEvenIfEmpty("lineage", table.lineage());
        table.names()
                .forEach((column, name) -> settings.put(
                        "names." + column.defaultName(), OwnColumn.OPTIONAL.contains(column) ? null : name));
        return settings.build();
    }

    static SettingValues repairable(Table table) {
        Rules rules = table.rules();
        boolean onlyListed = rules.tracking() == Rules.Tracking.ONLY_LISTED;
        SettingValues.Builder settings = new SettingValues.Builder()
                .putEvenIfEmpty("track", onlyListed ? rules.listed() : null)
                .put("track_except", onlyListed ? null : rules.listed())
                .put("present_in", rules.sources().presentIn())
                .put("keep_first", rules.extras().keepFirst())
                .put("new_version", rules.newVersion())
                .put("valid_to", rules.validTo())
                .put("open_end", table.openEnd())
                .put("max_row_bytes", table.maxRowBytes());
        OwnColumn.OPTIONAL.forEach(column -> settings.put(
                "add_columns." + column.defaultName(), table.names().get(column)));
        rules.sources().prefer().forEach((column, order) -> settings.put("prefer." + column, order));
        rules.keepWhen().columns().forEach((column, match) -> settings.put("keep_when." + column, match.listed()));
        return settings.build();
    }

    static SettingValues of(Input input) {
        SettingValues.Builder settings = new SettingValues.Builder();
        input.meanings().forEach((column, meaning) -> settings.put("fields." + column + ".map", meaning.map())
                .put("fields." + column + ".null_values", meaning.nullValues())
                .put("fields." + column + ".nulls", meaning.nulls()));
        List<String> timeFormats = input.timeFormats();
        return settings.put("format", input.format())
                .put("object", input.object())
                .put("time", input.time())
                .put("time_unit", input.timeUnit())
                .put("time_zone", input.timeZone())
                // Earlier releases took only one pattern, and stored it without a list.
                .put("time_format", timeFormats.size() == 1 ? timeFormats.get(0) : timeFormats)
                .put("future", input.future() == Input.Future.REJECT ? null : input.future())
                .put("max_future", input.maxFuture())
                .putEvenIfEmpty("sequence", input.sequence())
                .put("sequence_wins", input.sequenceWins())
                .put("rows", input.rows())
                .put("scope", input.scope())
                .put("until", input.until())
                .put("until_plus", input.untilPlus())
                .put("nulls", input.nulls())
                .putEvenIfEmpty("fields", input.fields())
                .put("row", input.row())
                .put("pivot", input.pivot())
                .put("null_values", input.nullValues())
                .put("hmac_key", input.hmacKey() == null ? null : new Hmac(input.hmacKey()).fingerprint())
                .putEvenIfEmpty("include", input.include())
                .putEvenIfEmpty("exclude", input.exclude())
                .put("delete_when", input.deleteWhen())
                .put("restore_when", input.restoreWhen())
                .put("erase_when", input.eraseWhen())
                .put("truncate_when", input.truncateWhen())
                .put("only_when", input.onlyWhen())
                .put("tombstones", input.tombstones())
                .put("merged_into", input.mergedInto())
                .build();
    }
}
