package dev.retcon.input.files;

import dev.retcon.config.ColumnType;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Epoch;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Numbers;
import dev.retcon.input.value.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.JulianFields;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Parquet's values as a record's, spelled as those of an Avro file are. */
final class ParquetValues {
    private static final DateTimeFormatter TIME_OF_DAY = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);

    private ParquetValues() {}

    /** The columns of a file, each with the type that takes all of its values. */
    static Map<String, ColumnType> columns(GroupType schema) {
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        for (Type field : schema.getFields()) {
            ColumnType.Kind kind = kindOf(field);
            ColumnType.Digits digits = kind == ColumnType.Kind.DECIMAL
                            && field.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal
                            && decimal.getPrecision() <= Limits.DIGITS
                    ? new ColumnType.Digits(decimal.getPrecision(), decimal.getScale())
                    : null;
            columns.put(field.getName(), new ColumnType(kind, digits));
        }
        return columns;
    }

    static Fields fields(Group group) {
        Map<String, Node> members = new LinkedHashMap<>();
        for (int field = 0; field < group.getType().getFieldCount(); field++) {
            members.put(group.getType().getFieldName(field), member(group, field));
        }
        return Fields.of(members);
    }

    private static ColumnType.Kind kindOf(Type field) {
        LogicalTypeAnnotation meaning = field.getLogicalTypeAnnotation();
        if (!field.isPrimitive() || field.isRepetition(Type.Repetition.REPEATED)) {
            return ColumnType.Kind.JSON;
        } else if (meaning instanceof DecimalLogicalTypeAnnotation
                || LogicalTypeAnnotation.intType(Long.SIZE, false).equals(meaning)) {
            return ColumnType.Kind.DECIMAL;
        } else if (meaning instanceof UnknownLogicalTypeAnnotation) {
            // Arrow stores a column that has only nulls as whole numbers, whatever it holds in the next file.
            return ColumnType.Kind.STRING;
        } else if (meaning instanceof DateLogicalTypeAnnotation) {
            return ColumnType.Kind.DATE;
        } else if (meaning instanceof TimestampLogicalTypeAnnotation) {
            return ColumnType.Kind.TIMESTAMP;
        }
        return switch (field.asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> ColumnType.Kind.BOOLEAN;
            case INT32, INT64 ->
                meaning instanceof TimeLogicalTypeAnnotation ? ColumnType.Kind.STRING : ColumnType.Kind.LONG;
            case INT96 -> ColumnType.Kind.TIMESTAMP;
            case FLOAT, DOUBLE -> ColumnType.Kind.DECIMAL;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> ColumnType.Kind.STRING;
        };
    }

    private static Node member(Group group, int field) {
        if (group.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
            return list(group, field, index -> value(group, field, index));
        }
        return group.getFieldRepetitionCount(field) == 0 ? Node.NULL : value(group, field, 0);
    }

    private static Node value(Group group, int field, int index) {
        Type type = group.getType().getType(field);
        if (!type.isPrimitive()) {
            return nested(group.getGroup(field, index));
        }
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        boolean isUnsigned = meaning instanceof IntLogicalTypeAnnotation whole && !whole.isSigned();
        return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> group.getBoolean(field, index) ? Leaf.TRUE : Leaf.FALSE;
            case INT32 ->
                whole(
                        isUnsigned
                                ? Integer.toUnsignedLong(group.getInteger(field, index))
                                : group.getInteger(field, index),
                        meaning);
            case INT64 ->
                isUnsigned
                        ? Leaf.ofJson(Long.toUnsignedString(group.getLong(field, index)))
                        : whole(group.getLong(field, index), meaning);
            case INT96 -> julianTime(group.getInt96(field, index).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN));
            case FLOAT -> number(Float.toString(group.getFloat(field, index)));
            case DOUBLE -> number(Double.toString(group.getDouble(field, index)));
            case BINARY, FIXED_LEN_BYTE_ARRAY -> bytes(group.getBinary(field, index), meaning, type.getName());
        };
    }

    private static Node nested(Group group) {
        GroupType type = group.getType();
        if (type.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation) {
            // Old writers repeat the elements themselves, under these names. Others wrap each, so that it can be null.
            Type repeated = type.getType(0);
            boolean isWrapped = !repeated.isPrimitive()
                    && repeated.asGroupType().getFieldCount() == 1
                    && !repeated.getName().matches("array|.*_tuple");
            return list(group, 0, index -> isWrapped ? member(group.getGroup(0, index), 0) : value(group, 0, index));
        }
        if (!(type.getLogicalTypeAnnotation() instanceof MapLogicalTypeAnnotation)) {
            return fields(group);
        }
        Map<String, Node> members = new LinkedHashMap<>();
        for (int index = 0; index < group.getFieldRepetitionCount(0); index++) {
            Group entry = group.getGroup(0, index);
            members.put(
                    CanonicalJson.of(member(entry, 0)).text(),
                    entry.getType().getFieldCount() > 1 ? member(entry, 1) : Node.NULL);
        }
        return Fields.of(members);
    }

    private static Node list(Group group, int field, IntFunction<Node> element) {
        List<Node> elements = IntStream.range(0, group.getFieldRepetitionCount(field))
                .mapToObj(element)
                .toList();
        CanonicalJson json = new CanonicalJson();
        elements.forEach(json::add);
        return new Items(json.array(), elements::forEach);
    }

    /** A time that a row cannot spell, such as a warehouse's infinity, stays a number. */
    private static Node whole(long value, @Nullable LogicalTypeAnnotation meaning) {
        Leaf count = Leaf.ofJson(Long.toString(value));
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            return number(BigDecimal.valueOf(value, decimal.getScale()).toString());
        } else if (meaning instanceof DateLogicalTypeAnnotation && Epoch.isWritable(TimeUnit.DAYS.toSeconds(value))) {
            return Leaf.ofText(LocalDate.ofEpochDay(value).toString());
        } else if (meaning instanceof TimeLogicalTypeAnnotation time) {
            return Leaf.ofText(TIME_OF_DAY.format(
                    LocalTime.MIDNIGHT.plusNanos(unit(time.getUnit()).toNanos(value))));
        } else if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
            Instant instant = Epoch.instant(count, unit(timestamp.getUnit()));
            return instant == null
                    ? count
                    : new Node.Counted(Epoch.spell(instant), count, instant, !timestamp.isAdjustedToUTC());
        }
        return count;
    }

    private static Node bytes(Binary value, @Nullable LogicalTypeAnnotation meaning, String field) {
        if (meaning instanceof StringLogicalTypeAnnotation
                || meaning instanceof EnumLogicalTypeAnnotation
                || meaning instanceof JsonLogicalTypeAnnotation) {
            return Leaf.ofText(Utf8.decode(value.getBytes(), "field " + BadRecord.show(field))
                    .toString());
        } else if (meaning instanceof DecimalLogicalTypeAnnotation decimal && value.length() > 0) {
            return number(new BigDecimal(new BigInteger(value.getBytes()), decimal.getScale()).toString());
        } else if (meaning instanceof UUIDLogicalTypeAnnotation) {
            ByteBuffer halves = value.toByteBuffer();
            return Leaf.ofText(new UUID(halves.getLong(), halves.getLong()).toString());
        }
        return Leaf.ofText(Base64.getEncoder().encodeToString(value.getBytes()));
    }

    /** The timestamp of Spark and Redshift: the nanoseconds of a day in UTC, and then that day. */
    private static Node julianTime(ByteBuffer value) {
        long nanos = value.getLong();
        Instant instant = LocalDate.EPOCH
                .with(JulianFields.JULIAN_DAY, value.getInt())
                .atStartOfDay(ZoneOffset.UTC)
                .toInstant()
                .plusNanos(nanos);
        return Epoch.isWritable(instant) ? Epoch.spell(instant) : Leaf.ofText(instant.toString());
    }

    /** JSON has no number for NaN and the infinities. */
    private static Leaf number(String spelled) {
        String plain = Numbers.plain(spelled);
        return plain == null ? Leaf.ofText(spelled) : Leaf.ofJson(plain);
    }

    private static TimeUnit unit(LogicalTypeAnnotation.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> TimeUnit.MILLISECONDS;
            case MICROS -> TimeUnit.MICROSECONDS;
            case NANOS -> TimeUnit.NANOSECONDS;
        };
    }
}
