package dev.retcon.input.codec;

import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads Avro's logical types as their twins in Kafka Connect, so that both routes give the same values. */
final class AvroLogicalTypes {
    private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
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
        LogicalType type = named != null ? named : LogicalType.named(twin(avroName, schema.getType()), json);
        if (type == null) {
            return plain;
        }
        AvroReader.Part raw = scaled ? AvroLogicalTypes::valueAndScale : plain;
        Fields parameters = Fields.of(Map.of("parameters", Fields.of(Map.of("scale", scale(schema)))));
        return (in, depth) -> {
            String field = in.field();
            return type.decode(raw.read(in, depth), parameters, field);
        };
    }

    private static @Nullable String twin(String avroName, Schema.Type type) {
        return switch (avroName) {
            case "decimal" -> type == Schema.Type.BYTES || type == Schema.Type.FIXED ? DECIMAL : null;
            case "date" -> "io.debezium.time.Date";
            case "time-millis" -> "io.debezium.time.Time";
            case "time-micros" -> "io.debezium.time.MicroTime";
            case "timestamp-millis", "local-timestamp-millis" -> "io.debezium.time.Timestamp";
            case "timestamp-micros", "local-timestamp-micros" -> "io.debezium.time.MicroTimestamp";
            case "timestamp-nanos", "local-timestamp-nanos" -> "io.debezium.time.NanoTimestamp";
            default -> null;
        };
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
