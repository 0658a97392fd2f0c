package dev.retcon.input.codec;

import dev.retcon.config.ColumnType;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a schema gives a row, in order, each with the type that takes all of its values. Where the schema is
 * that of a Debezium event, the row is its member {@code after}.
 */
public final class SchemaTypes {
    private static final String ROW = "after";

    private SchemaTypes() {}

    static Map<String, ColumnType> ofAvro(Schema schema) {
        Schema record = withoutNull(schema);
        Map<String, ColumnType> types = new LinkedHashMap<>();
        if (record.getType() != Schema.Type.RECORD) {
            return types;
        }
        if (record.getField(ROW) != null && record.getField("op") != null) {
            return ofAvro(record.getField(ROW).schema());
        }
        record.getFields().forEach(field -> types.put(field.name(), avroType(withoutNull(field.schema()))));
        return types;
    }

    /** Empty unless the record has Kafka Connect's wrapper. */
    public static Map<String, ColumnType> ofConnect(Node record) {
        return record instanceof Fields wrapper && wrapper.get("schema") instanceof Fields schema
                ? ofStruct(schema)
                : Map.of();
    }

    private static Map<String, ColumnType> ofStruct(Fields schema) {
        Map<String, Fields> members = new LinkedHashMap<>();
        for (Node member : schema.list("fields")) {
            if (member instanceof Fields fields) {
                members.put(Objects.requireNonNullElse(fields.text("field"), ""), fields);
            }
        }
        Fields row = members.get(ROW);
        if (row != null && members.containsKey("op")) {
            return ofStruct(row);
        }
        Map<String, ColumnType> types = new LinkedHashMap<>();
        members.forEach((name, member) -> {
            Fields parameters = member.get("parameters") instanceof Fields given ? given : Fields.EMPTY;
            types.put(
                    name,
                    LogicalType.DECIMAL.equals(member.text("name"))
                            ? decimal(parameters.text("connect.decimal.precision"), parameters.text("scale"))
                            : type(member.text("name"), String.valueOf(member.text("type"))));
        });
        return types;
    }

    private static ColumnType avroType(Schema schema) {
        String logical = Objects.requireNonNullElse(schema.getProp("logicalType"), "");
        if (logical.equals("decimal")) {
            return decimal(
                    schema.getObjectProp("precision"), Objects.requireNonNullElse(schema.getObjectProp("scale"), 0));
        }
        return type(
                logical.isEmpty() ? schema.getProp("connect.name") : logical,
                schema.getType().getName());
    }

    /** Takes the names of both Avro and Kafka Connect. */
    private static ColumnType type(@Nullable String logical, String plain) {
        String name = Objects.requireNonNullElse(logical, "").toLowerCase(Locale.ROOT);
        ColumnType.Kind kind;
        if (name.matches("(local-)?timestamp-.*|.*\\.\\w*timestamp")) {
            kind = ColumnType.Kind.TIMESTAMP;
        } else if (name.matches("(.*\\.)?date")) {
            kind = ColumnType.Kind.DATE;
        } else if (name.matches("time-.*|.*\\.\\w*time")) {
            kind = ColumnType.Kind.STRING;
        } else if (name.endsWith("decimal")) {
            kind = ColumnType.Kind.DECIMAL;
        } else {
            kind = switch (plain) {
                case "int", "long", "int8", "int16", "int32", "int64" -> ColumnType.Kind.LONG;
                case "float", "double", "float32", "float64" -> ColumnType.Kind.DECIMAL;
                case "boolean" -> ColumnType.Kind.BOOLEAN;
                case "record", "struct", "array", "map", "union" -> ColumnType.Kind.JSON;
                default -> ColumnType.Kind.STRING;
            };
        }
        return new ColumnType(kind, null);
    }

    private static ColumnType decimal(@Nullable Object precision, @Nullable Object scale) {
        int digits = NumberUtils.toInt(String.valueOf(precision), 0);
        int places = NumberUtils.toInt(String.valueOf(scale), -1);
        boolean usable = digits > 0 && digits <= Limits.DIGITS && places >= 0 && places <= digits;
        return new ColumnType(ColumnType.Kind.DECIMAL, usable ? new ColumnType.Digits(digits, places) : null);
    }

    private static Schema withoutNull(Schema schema) {
        List<Schema> branches = schema.isUnion()
                ? schema.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .toList()
                : List.of(schema);
        return branches.size() == 1 ? branches.get(0) : schema;
    }
}
