package dev.retcon.job.settings;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.retcon.config.ColumnType;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.rules.Sources;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a table's outputs were written under.
 *
 * <p>Formats 1 and 2 stored text under the names that are aliases here. Typed values have names of their own, so that an
 * earlier release can parse a ledger far enough to find its format, and say that it is too new.
 *
 * @param fixed the settings that the stored changes depend on, so that they can change only with a rebuild, if at all
 * @param repairable the settings that a restart or a repair can change
 * @param columns the declared columns, in order
 * @param outputs by topic
 * @param inputs the settings of each input, by the text of its {@link dev.retcon.engine.model.InputId}
 * @param inputTopicIds Kafka's id of each input topic, by its name
 * @param sources null in format 1
 */
public record RecordedTable(
        @JsonProperty("typedFixed") @JsonAlias("fixed") SettingValues fixed,

        @JsonProperty("typedRepairable") @JsonAlias("repairable")
        SettingValues repairable,

        @JsonProperty("typedColumns") @JsonAlias("columns") List<Column> columns,
        Map<String, RecordedOutput> outputs,
        @JsonProperty("typedInputs") @JsonAlias("inputs") Map<String, SettingValues> inputs,
        Map<String, String> inputTopicIds,
        @Nullable RecordedSources sources) {

    /** What the table was last written under, for commands that cannot read the state. Where they can, the state counts. */
    public static Optional<RecordedTable> in(Commits commits, Table table) {
        return commits.one(CommitRecords.settingsKey(table.name()), RecordedTable.class);
    }

    /** Format 1 has no record of sources, because all inputs shared one. */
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

    /** These settings, with no output known to be in line with them. */
    public RecordedTable withoutOutputs() {
        return withOutputs(Map.of());
    }

    /** These settings on another broker, which has none of the topics that they knew. */
    public RecordedTable withoutTopics() {
        return new RecordedTable(fixed, repairable, columns, Map.of(), inputs, Map.of(), sources);
    }

    RecordedTable withRepairable(SettingValues others) {
        return new RecordedTable(fixed, others, columns, outputs, inputs, inputTopicIds, sources);
    }

    /** Whether this very topic is an output, and not just one of the same name. */
    boolean writesTo(String topic, String topicId) {
        RecordedOutput output = outputs.get(topic);
        return output != null && output.topicId().equals(topicId);
    }

    /** The type of each declared column, in order. */
    public Map<String, ColumnType> types() {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        columns.forEach(column -> types.put(column.name(), column.type()));
        return types;
    }

    /** One declared column. */
    public record Column(String name, ColumnType type) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        static Column fromOldText(String text) {
            return OldSpelling.column(text);
        }

        @Override
        public String toString() {
            return name + ": " + type;
        }
    }

    /**
     * One output.
     *
     * @param topicId tells the topic from a later one of the same name
     * @param keySchema the schema id that starts its Kafka keys; 0 where they have none, or it does not matter
     */
    public record RecordedOutput(@JsonAlias("form") Format format, String topicId, int partitions, int keySchema) {
        /** What the records of an output are like. */
        public record Format(Output.Rows rows, Output.Style style, Output.Schema schema) {
            @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
            static Format fromOldText(String text) {
                return OldSpelling.outputFormat(text);
            }

            @Override
            public String toString() {
                String words = rows + " as " + style + (schema == Output.Schema.NONE ? "" : " with schema " + schema);
                return words.toLowerCase(Locale.ROOT);
            }
        }
    }
}
