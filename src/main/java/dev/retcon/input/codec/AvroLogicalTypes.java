package dev.retcon.input.codec;

import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads Avro's logical types as their twins in Kafka Connect, so that both routes give the same values. */
final class AvroLogicalTypes {

    private static final int UUID_BYTES = 16;

    private AvroLogicalTypes() {}

    /** The part itself, if the schema has no logical type that is known. */
    static AvroReader.Part over(AvroReader.Part plain, Schema schema, JsonReader json) {
        String avroName = String.valueOf(schema.getProp("logicalType"));
        if (avroName.equals("uuid") && schema.getType() == Schema.Type.FIXED && schema.getFixedSize() == UUID_BYTES) {
            return (in, depth) -> {
                ByteBuffer halves = ByteBuffer.wrap(in.readBytes(UUID_BYTES));
                return Leaf.ofText(new UUID(halves.getLong(), halves.getLong()).toString());
            };
        }
        boolean scaled = avroName.equals("big-decimal") && schema.getType() == Schema.Type.BYTES;
        LogicalType named = LogicalType.named(
                scaled ? "io.debezium.data.VariableScaleDecimal" : schema.getProp("connect.name"), json);
        LogicalType type = named != null ? named : twin(avroName, schema.getType(), json);
        if (type == null) {
            return schema.getType() == Schema.Type.RECORD ? withDefaults(plain, schema) : plain;
        }
        AvroReader.Part raw = scaled ? AvroLogicalTypes::valueAndScale : plain;
        Fields parameters = Fields.of(Map.of("parameters", Fields.of(Map.of("scale", scale(schema)))));
        return (in, depth) -> {
            String field = in.field();
            return type.decode(raw.read(in, depth), parameters, field);
        };
    }

    private static @Nullable LogicalType twin(String avroName, Schema.Type type, JsonReader json) {
        boolean local = avroName.startsWith("local-");
        return switch (avroName) {
            case "decimal" ->
                type == Schema.Type.BYTES || type == Schema.Type.FIXED
                        ? LogicalType.named(LogicalType.DECIMAL, json)
                        : null;
            case "date" -> LogicalType.named("io.debezium.time.Date", json);
            case "time-millis" -> LogicalType.named("io.debezium.time.Time", json);
            case "time-micros" -> LogicalType.named("io.debezium.time.MicroTime", json);
            case "timestamp-millis", "local-timestamp-millis" -> LogicalType.timestamp(TimeUnit.MILLISECONDS, local);
            case "timestamp-micros", "local-timestamp-micros" -> LogicalType.timestamp(TimeUnit.MICROSECONDS, local);
            case "timestamp-nanos", "local-timestamp-nanos" -> LogicalType.timestamp(TimeUnit.NANOSECONDS, local);
            default -> null;
        };
    }

    /** Lets a record's values be told from its defaults, as far as those are text, whole numbers or booleans. */
    private static AvroReader.Part withDefaults(AvroReader.Part plain, Schema record) {
        Map<String, Node> byName = new HashMap<>();
        for (Schema.Field field : record.getFields()) {
            Object value = field.defaultVal();
            if (value instanceof String text) {
                byName.put(field.name(), Leaf.ofText(text));
            } else if (value instanceof Integer || value instanceof Long || value instanceof Boolean) {
                byName.put(field.name(), Leaf.ofJson(value.toString()));
            }
        }
        Fields defaults = Fields.of(byName);
        return byName.isEmpty() ? plain : (in, depth) -> ((Fields) plain.read(in, depth)).withDefaults(defaults);
    }

    private static Node scale(Schema schema) {
        Object scale = schema.getObjectProp("scale");
        if (scale == null && schema.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters) {
            scale = parameters.get("scale");
        }
        return Leaf.ofText(scale == null ? "0" : scale.toString());
    }

    /** The bytes of a {@code big-decimal} hold Avro themselves. */
    private static Node valueAndScale(AvroBytes in, int depth) {
        byte[] bytes = in.readBytes(in.readLong());
        AvroBytes inner = new AvroBytes(bytes, 0);
        inner.startRecord(bytes.length);
        inner.enter(in.field());
        Leaf value = AvroReader.base64(inner.readBytes(inner.readLong()));
        return Fields.of(Map.of("value", value, "scale", Leaf.ofJson(Integer.toString(inner.readInt()))));
    }
}
