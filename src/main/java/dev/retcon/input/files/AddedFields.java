package dev.retcon.input.files;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.config.ColumnType;
import dev.retcon.engine.model.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Sets text fields in each record. */
record AddedFields(Map<String, String> fields, FileRecords out) implements FileRecords {
    private static final JsonMapper JSON = JsonMapper.builder(JsonParsers.FACTORY.copy())
            .enable(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                    DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    @Override
    public void record(long line, byte[] json) {
        try {
            ObjectNode record = JSON.readValue(json, ObjectNode.class);
            // Kafka Connect's wrapper is taken off before fields are looked up.
            ObjectNode row =
                    record.size() == 2 && record.has("schema") && record.get("payload") instanceof ObjectNode payload
                            ? payload
                            : record;
            new TreeMap<>(fields).forEach(row.remove(fields.keySet())::put);
            out.record(line, JSON.writeValueAsBytes(record));
        } catch (IOException | NumberFormatException e) {
            out.bad(
                    line,
                    Reason.MALFORMED,
                    "the record names a field twice, or has a number that is far too large",
                    json);
        }
    }

    @Override
    public void bad(long line, Reason reason, String message, byte[] bytes) {
        out.bad(line, reason, message, bytes);
    }

    @Override
    public void cells(List<String> names, char separator) {
        out.cells(names, separator);
    }

    @Override
    public void schema(Map<String, ColumnType> columns) {
        out.schema(columns);
    }

    @Override
    public void remark(String text) {
        out.remark(text);
    }

    @Override
    public void header(Optional<String> doubt) {
        out.header(doubt);
    }
}
