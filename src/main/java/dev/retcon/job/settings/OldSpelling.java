package dev.retcon.job.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.config.ColumnType;
import dev.retcon.config.Output;
import dev.retcon.job.settings.RecordedTable.Column;
import dev.retcon.job.settings.RecordedTable.RecordedOutput;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The text in which releases 0.1.0 and 0.2.0 stored settings, in formats 1 and 2. It must stay exactly as they wrote it,
 * or their state would read as edited. A setting that they did not have needs nothing here.
 */
final class OldSpelling {
    /** The settings whose values are enum constants, which were written in lower case. */
    private static final Set<String> CONSTANTS = Set.of(
            "time_type", "new_version", "valid_to", "format", "time_unit", "future", "rows", "nulls", "tombstones");

    /** One entry of {@code fields}: a column, its source fields, and any cleaning. */
    private static final Pattern FIELD =
            Pattern.compile("(?:^\\{|, )([^=]+)=(.*?)(?: with \\[[A-Z, ]+])?(?=, [^=,]+=|}$)");

    private OldSpelling() {}

    /** The text for a typed value of {@link SettingValues}. */
    static String of(String setting, JsonNode value) {
        return switch (setting) {
            case "sequence" ->
                list(
                        value,
                        field ->
                                field.path("name").asText() + (field.path("hex").asBoolean() ? " as hex" : ""));
            case "fields" -> map(value, (column, field) -> field(field));
            case "delete_when", "restore_when", "erase_when", "truncate_when", "only_when" -> condition(value);
            default -> CONSTANTS.contains(setting) ? value.asText().toLowerCase(Locale.ROOT) : plain(value);
        };
    }

    /** The whole document of a table, which went into the digest of the last run. */
    static OldTable of(RecordedTable table) {
        Map<String, OldOutput> outputs = new HashMap<>();
        table.outputs()
                .forEach((topic, output) -> outputs.put(
                        topic,
                        new OldOutput(
                                output.format().toString(),
                                output.topicId(),
                                output.partitions(),
                                output.keySchema())));
        Map<String, Map<String, String>> inputs = new HashMap<>();
        table.inputs().forEach((input, settings) -> inputs.put(input, settings.asText()));
        return new OldTable(
                table.fixed().asText(),
                table.repairable().asText(),
                table.columns().stream().map(Column::toString).toList(),
                outputs,
                inputs,
                table.inputTopicIds(),
                table.sources());
    }

    /** Parses {@code name: type}. No type has a colon in it, so any name comes out right. */
    static Column column(String text) {
        int colon = text.lastIndexOf(": ");
        String[] type = text.substring(colon + 2).split("[(,)]", 0);
        ColumnType.Digits digits =
                type.length == 1 ? null : new ColumnType.Digits(Integer.parseInt(type[1]), Integer.parseInt(type[2]));
        return new Column(text.substring(0, colon), new ColumnType(constant(ColumnType.Kind.class, type[0]), digits));
    }

    /** Parses {@code history as retract}, which may go on with {@code with schema avro}. */
    static RecordedOutput.Format outputFormat(String text) {
        String[] words = text.split(" as | with schema ", 0);
        return new RecordedOutput.Format(
                constant(Output.Rows.class, words[0]),
                constant(Output.Style.class, words[1]),
                words.length == 2 ? Output.Schema.NONE : constant(Output.Schema.class, words[2]));
    }

    /** Parses {@code fields} into the source fields of each column. A name that has a separator in it may be misread. */
    static Map<String, List<String>> sourceFields(String text) {
        Map<String, List<String>> fields = new HashMap<>();
        FIELD.matcher(text)
                .results()
                .forEach(entry ->
                        fields.put(entry.group(1), List.of(entry.group(2).split(" or ", -1))));
        return fields;
    }

    private static String field(JsonNode field) {
        String from = field.path("from").valueStream().map(JsonNode::asText).collect(Collectors.joining(" or "));
        return field.path("apply").isEmpty() ? from : from + " with " + plain(field.path("apply"));
    }

    private static String condition(JsonNode condition) {
        List<String> negated =
                condition.path("negated").valueStream().map(JsonNode::asText).toList();
        return map(condition.path("values"), (field, texts) -> (negated.contains(field) ? "not " : "") + plain(texts));
    }

    private static String plain(JsonNode value) {
        return value.isArray() ? list(value, JsonNode::asText) : value.asText();
    }

    private static String list(JsonNode items, Function<JsonNode, String> spell) {
        return items.valueStream().map(spell).toList().toString();
    }

    private static String map(JsonNode members, BiFunction<String, JsonNode, String> spell) {
        Map<String, String> texts = new TreeMap<>();
        members.forEachEntry((name, value) -> texts.put(name, spell.apply(name, value)));
        return texts.toString();
    }

    static <E extends Enum<E>> E constant(Class<E> type, String word) {
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
    }

    /** A {@link RecordedTable} as it was stored. */
    record OldTable(
            Map<String, String> fixed,
            Map<String, String> repairable,
            List<String> columns,
            Map<String, OldOutput> outputs,
            Map<String, Map<String, String>> inputs,
            Map<String, String> inputTopicIds,
            RecordedSources sources) {}

    /** A {@link RecordedOutput} as it was stored. */
    record OldOutput(String form, String topicId, int partitions, int keySchema) {}
}
