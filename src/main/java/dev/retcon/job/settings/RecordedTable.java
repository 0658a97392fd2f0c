package dev.retcon.job.settings;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Sources;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a table's outputs were written under, spelled as in a job file.
 *
 * @param fixed the settings that the stored changes depend on, so that they can change only with a rebuild, if at all
 * @param repairable those that can change with a repair
 * @param columns the declared columns in order, each as {@code name: type}
 * @param outputs by topic
 * @param inputs the settings of each, by its topic and ordinal
 * @param inputTopicIds by topic
 * @param sources null where a release without them wrote the state
 */
public record RecordedTable(
        Map<String, String> fixed,
        Map<String, String> repairable,
        List<String> columns,
        Map<String, RecordedOutput> outputs,
        Map<String, Map<String, String>> inputs,
        Map<String, String> inputTopicIds,
        @Nullable RecordedSources sources) {

    /** One entry of {@code fields}, as {@link TableSettings} spells them: a column, its source fields, and any cleaning. */
    private static final Pattern FIELD =
            Pattern.compile("(?:^\\{|, )([^=]+)=(.*?)(?: with \\[[A-Z, ]+])?(?=, [^=,]+=|}$)");

    /** What the table was last written under, for commands that cannot read the state. Where they can, the state counts. */
    public static Optional<RecordedTable> in(Commits commits, Table table) {
        return commits.one(CommitRecords.settingsKey(table.name()), RecordedTable.class);
    }

    /** Without a record of them, all inputs shared one source. */
    @Override
    public RecordedSources sources() {
        return sources != null
                ? sources
                : new RecordedSources(
                        inputs.keySet().stream().collect(Collectors.toMap(input -> input, input -> Sources.UNNAMED)),
                        List.of(Sources.UNNAMED),
                        Map.of());
    }
    /** These settings, with the inputs as an earlier record has them. */
    public RecordedTable withInputsOf(RecordedTable earlier) {
        return new RecordedTable(fixed, repairable, columns, outputs, earlier.inputs, earlier.inputTopicIds, sources);
    }

    /** These settings, with the outputs that are known to have been written. */
    public RecordedTable withOutputs(Map<String, RecordedOutput> written) {
        return new RecordedTable(fixed, repairable, columns, written, inputs, inputTopicIds, sources);
    }

    /** By column, the source fields that an input's {@code fields} named, joined by "or". */
    public Map<String, String> fields(String input) {
        Map<String, String> fields = new HashMap<>();
        FIELD.matcher(inputs.getOrDefault(input, Map.of()).getOrDefault("fields", ""))
                .results()
                .forEach(entry -> fields.put(entry.group(1), entry.group(2)));
        return fields;
    }

    /** The type of each declared column, in order. */
    public Map<String, String> types() {
        Map<String, String> types = new LinkedHashMap<>();
        for (String column : columns) {
            int colon = column.lastIndexOf(": ");
            types.put(column.substring(0, colon), column.substring(colon + 2));
        }
        return types;
    }

    /** These settings, with no output known to be in line with them. */
    public RecordedTable withoutOutputs() {
        return withOutputs(Map.of());
    }

    /**
     * One output.
     *
     * @param form its rows, style and schema
     * @param topicId tells the topic from a later one of the same name
     * @param keySchema the id that starts its Kafka keys; 0 where they have none, or it does not matter
     */
    public record RecordedOutput(String form, String topicId, int partitions, int keySchema) {}
}
