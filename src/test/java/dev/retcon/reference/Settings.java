package dev.retcon.reference;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of a job file, as it is written there. It prints as one line that a job file can hold. */
public record Settings(JsonNode table) {
    /** A table that reads every kind of event that {@link Events} makes. */
    public static Settings standard(String topic) {
        return of("""
                key: [id]
                track_except: [note]
                inputs:
                  - topic: %s
                    time: t
                    sequence: [seq]
                    delete_when: {op: delete}
                    restore_when: {op: restore}
                    erase_when: {op: erase}
                """.formatted(topic));
    }

    /** From the YAML of one table. */
    public static Settings of(String yaml) {
        try {
            return new Settings(new YAMLMapper().readTree(yaml));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> key() {
        return texts(table.path("key"));
    }

    /** Those of its inputs, in their order. */
    public List<String> topics() {
        return inputs().stream().map(input -> input.path("topic").asText()).toList();
    }

    /** Whether any input has {@code future: wait}. */
    public boolean waits() {
        for (JsonNode input : inputs()) {
            if (input.path("future").asText().equals("wait")) {
                return true;
            }
        }
        return false;
    }

    /** Column to type; missing where none are declared. */
    JsonNode columns() {
        return table.path("columns");
    }

    List<JsonNode> inputs() {
        List<JsonNode> inputs = new ArrayList<>(4);
        table.path("inputs").forEach(inputs::add);
        return inputs;
    }

    public JsonNode inputOf(String topic) {
        for (JsonNode input : table.path("inputs")) {
            if (input.path("topic").asText().equals(topic)) {
                return input;
            }
        }
        throw new NoSuchElementException(topic);
    }

    /** Empty for an input that names none. */
    String sourceOf(String topic) {
        return inputOf(topic).path("source").asText();
    }

    /** Whether {@code keep_when} lets a key exist with this row. */
    boolean keeps(JsonNode key, JsonNode row) {
        return table.path("keep_when").propertyStream().allMatch(test -> {
            JsonNode value = (key.has(test.getKey()) ? key : row).path(test.getKey());
            boolean negated = test.getValue().has("not");
            return negated
                    != texts(negated ? test.getValue().get("not") : test.getValue())
                            .contains(value.isMissingNode() ? "null" : value.asText());
        });
    }

    /** In the order in which they are asked for the column's value. */
    List<String> sourcesFor(String column) {
        return Stream.concat(texts(table.path("prefer").path(column)).stream(), sources().stream())
                .toList();
    }

    List<String> presentIn() {
        return table.has("present_in") ? texts(table.path("present_in")) : sources();
    }

    List<String> sources() {
        return inputs().stream()
                .map(input -> input.path("source").asText())
                .distinct()
                .toList();
    }

    Scale scale() {
        return Scale.named(table.path("time_type").asText("timestamp"));
    }

    boolean tracks(String column) {
        return !keepFirst().contains(column)
                && (table.has("track")
                        ? texts(table.path("track")).contains(column)
                        : !texts(table.path("track_except")).contains(column));
    }

    List<String> keepFirst() {
        return texts(table.path("keep_first"));
    }

    /** Zero for none. */
    Duration sequenceWins(JsonNode input) {
        String text =
                input.path("sequence_wins").asText(input.path("format").asText().equals("debezium") ? "1d" : "none");
        return text.equals("none") ? Duration.ZERO : Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
    }

    public boolean anySequenceWins() {
        return inputs().stream().anyMatch(input -> !sequenceWins(input).isZero());
    }

    boolean onEvent() {
        return table.path("new_version").asText().equals("on_event");
    }

    public boolean lastSeen() {
        return table.path("valid_to").asText().equals("last_seen");
    }

    /** What one of Retcon's own columns is called in this table, or null if it is left out. */
    @Nullable
    String nameOf(String ownColumn) {
        boolean isWritten =
                switch (ownColumn) {
                    case "_source", "_loaded_at" -> table.path("lineage").asBoolean();
                    case "_changed", "_end_reason" ->
                        texts(table.path("add_columns")).contains(ownColumn);
                    default -> true;
                };
        if (!isWritten) {
            return null;
        }
        JsonNode name = table.path("names").path(ownColumn);
        return name.isNull() ? null : name.asText(ownColumn);
    }

    String validFrom() {
        return table.path("names").path("valid_from").asText("valid_from");
    }

    List<String> ownColumns() {
        return Stream.of("valid_from", "valid_to", "is_current", "version_id", "_source", "_loaded_at")
                .flatMap(column -> Stream.ofNullable(nameOf(column)))
                .toList();
    }

    static List<String> texts(JsonNode list) {
        List<String> texts = new ArrayList<>(list.size());
        (list.isValueNode() ? List.of(list) : list).forEach(value -> texts.add(value.asText()));
        return texts;
    }

    @Override
    public String toString() {
        return Json.write(table);
    }
}
