package dev.retcon.sync.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.text.ByteBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * A row in one array, as it is sorted, merged and written. No value becomes an object on that way.
 *
 * <pre>
 * tag (1 byte) | start of the first value | end of each value | the values | name of an undeclared column, if any
 * </pre>
 *
 * Each offset has 4 bytes, and the end of a null has its sign bit set. A row may have fewer columns than its table, and the
 * others are null.
 */
record PackedRow(byte[] bytes) {
    private static final List<Tag> TAGS = List.of(Tag.values());
    private static final int NULL = Integer.MIN_VALUE;
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /** How the values of a type are held. */
    enum Form {
        /** As UTF-8. */
        TEXT,
        /** In 8 bytes, as microseconds for a timestamp. */
        LONG,
        /** In 8 bytes, as days. */
        DATE,
        /** In 8 bytes, as 0 or 1. */
        BOOLEAN,
        /** As Iceberg's own bytes for it. */
        OTHER;

        static Form of(Type type) {
            return switch (type.typeId()) {
                case STRING -> TEXT;
                case LONG, TIMESTAMP -> LONG;
                case DATE -> DATE;
                case BOOLEAN -> BOOLEAN;
                default -> OTHER;
            };
        }
    }

    Tag tag() {
        return TAGS.get(bytes[0]);
    }

    boolean isNull(int column) {
        return column >= size() || offset(column + 1) < 0;
    }

    int start(int column) {
        return offset(column) & ~NULL;
    }

    int end(int column) {
        return start(column + 1);
    }

    /** Of a column that is not null, and has a form of 8 bytes. */
    long number(int column) {
        return (long) LONGS.get(bytes, start(column));
    }

    /** Of a column that is not null, and has the form {@link Form#OTHER}. */
    Object other(int column, Type type) {
        return Conversions.fromByteBuffer(
                type, ByteBuffer.wrap(bytes).slice(start(column), end(column) - start(column)));
    }

    /** A column in which its record has a value, and which the job file does not declare. */
    @Nullable
    String undeclared() {
        int start = start(size());
        return start == bytes.length ? null : new String(bytes, start + 1, bytes.length - start - 1, UTF_8);
    }

    boolean hasValuesOf(PackedRow other) {
        for (int i = 0; i < Math.max(size(), other.size()); i++) {
            boolean isSame = (isNull(i) || other.isNull(i))
                    ? isNull(i) == other.isNull(i)
                    : Arrays.equals(bytes, start(i), end(i), other.bytes, other.start(i), other.end(i));
            if (!isSame) {
                return false;
            }
        }
        return true;
    }

    private int size() {
        return (offset(0) - 1) / Integer.BYTES - 1;
    }

    private int offset(int index) {
        return (int) INTS.get(bytes, 1 + index * Integer.BYTES);
    }

    /** Packs one row after another, each with the same number of columns. It is for one thread. */
    static final class Builder {
        private final int headerBytes;
        private final byte[] oneLong = new byte[Long.BYTES];
        private final ByteBuilder row = new ByteBuilder(256);
        private int columns;

        Builder(int size) {
            headerBytes = 1 + (size + 1) * Integer.BYTES;
            row.add(new byte[headerBytes]);
            INTS.set(row.array(), 1, headerBytes);
        }

        /** @param value null, or as Iceberg holds a value of this type internally */
        Builder add(@Nullable Object value, Type type) {
            if (value == null) {
                return endColumn(NULL);
            }
            return switch (Form.of(type)) {
                case TEXT -> add(value.toString().getBytes(UTF_8));
                case LONG, DATE -> addNumber(((Number) value).longValue());
                case BOOLEAN -> addNumber((Boolean) value ? 1 : 0);
                case OTHER -> add(ByteBuffers.toByteArray(Conversions.toByteBuffer(type, value)));
            };
        }

        Builder addNumber(long number) {
            LONGS.set(oneLong, 0, number);
            return add(oneLong);
        }

        /** Adds a value that is in its form already. */
        Builder add(byte[] bytes, int start, int end) {
            row.add(bytes, start, end);
            return endColumn(0);
        }

        Builder copy(PackedRow from, int column) {
            return from.isNull(column) ? endColumn(NULL) : add(from.bytes, from.start(column), from.end(column));
        }

        PackedRow build(Tag tag) {
            return build(tag, null);
        }

        @SuppressWarnings("EnumOrdinal") // Rows do not outlive the process.
        PackedRow build(Tag tag, @Nullable String undeclared) {
            if (undeclared != null) {
                // The byte ahead of it tells an empty name from none.
                row.add((byte) 0).add(undeclared.getBytes(UTF_8));
            }
            byte[] bytes = row.toBytes();
            bytes[0] = (byte) tag.ordinal();
            row.cutTo(headerBytes);
            columns = 0;
            return new PackedRow(bytes);
        }

        private Builder add(byte[] value) {
            return add(value, 0, value.length);
        }

        private Builder endColumn(int flag) {
            columns++;
            INTS.set(row.array(), 1 + columns * Integer.BYTES, row.length() | flag);
            return this;
        }
    }
}
