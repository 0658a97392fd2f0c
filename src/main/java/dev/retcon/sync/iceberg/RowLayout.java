package dev.retcon.sync.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.OwnColumn;
import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.read.Validity;
import dev.retcon.sync.SyncTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.kafka.common.utils.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table while they are sorted and merged. A row is an array of the values that Iceberg uses internally, with
 * the wanted columns first. Its <em>rank</em> is its identity as bytes that sort as the values do:
 *
 * <pre>
 * key column, key column, ... | valid_from (8 bytes, not for current rows) | known_from (8 bytes, only in an audit)
 * </pre>
 *
 * No key's bytes are the start of another's. It is for one thread.
 */
final class RowLayout {
    private static final int NONE = -1;

    private final SyncTable wanted;
    private final List<Types.NestedField> fields;
    private final int keySize;
    private final int from;
    private final int to;
    private final int isCurrent;
    private final int knownFrom;
    private final int knownTo;
    private final boolean endTellsOpen;
    private final ByteBuilder bytes = new ByteBuilder(256);

    RowLayout(SyncTable wanted, List<Types.NestedField> fields) {
        this.wanted = wanted;
        this.fields = fields;
        keySize = wanted.table().key().size();
        from = wanted.own(OwnColumn.VALID_FROM).map(this::indexOf).orElse(NONE);
        to = wanted.own(OwnColumn.VALID_TO).map(this::indexOf).orElse(NONE);
        isCurrent = wanted.own(OwnColumn.IS_CURRENT).map(this::indexOf).orElse(NONE);
        knownFrom = wanted.isAudit() ? indexOf(wanted.knownFrom()) : NONE;
        knownTo = wanted.isAudit() ? indexOf(wanted.knownTo()) : NONE;
        endTellsOpen = new Validity(wanted.table()).tellsCurrent();
    }

    /** Adds the columns that only the table has. What this layout has encoded, the new one can decode. */
    RowLayout widenedTo(Schema schema) {
        Stream<Types.NestedField> others = schema.columns().stream().filter(column -> indexOf(column.name()) == NONE);
        return new RowLayout(wanted, Stream.concat(fields.stream(), others).toList());
    }

    SyncTable wanted() {
        return wanted;
    }

    int size() {
        return fields.size();
    }

    /** -1 if there is no such column. */
    int indexOf(String column) {
        return IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).name().equals(column))
                .findFirst()
                .orElse(NONE);
    }

    /** The columns that tell which row it is and when it holds. */
    List<String> placingColumns() {
        return IntStream.concat(IntStream.range(0, keySize), IntStream.of(from, to, isCurrent, knownFrom, knownTo))
                .filter(i -> i != NONE)
                .mapToObj(i -> fields.get(i).name())
                .toList();
    }

    byte[] keyRank(@Nullable Object[] row) {
        return key(row).toBytes();
    }

    /** The rank without {@code known_from}. */
    byte[] versionRank(@Nullable Object[] row) {
        return version(row).toBytes();
    }

    byte[] rank(@Nullable Object[] row) {
        return (knownFrom == NONE ? version(row) : addRank(version(row), row[knownFrom])).toBytes();
    }

    /** The start of the rank of any row with this value in its first column. */
    static byte[] rankOf(Object value) {
        return addRank(new ByteBuilder(32), value).toBytes();
    }

    static boolean startsWith(byte[] rank, byte[] start) {
        return rank.length >= start.length && Arrays.equals(rank, 0, start.length, start, 0, start.length);
    }

    /** Null for a current row. */
    @Nullable
    Long from(@Nullable Object[] row) {
        return time(row, from);
    }

    @Nullable
    Long to(@Nullable Object[] row) {
        return time(row, to);
    }

    @Nullable
    Long knownTo(@Nullable Object[] row) {
        return time(row, knownTo);
    }

    void setKnownTo(@Nullable Object[] row, long time) {
        row[knownTo] = time;
    }

    /** Whether it belongs in an open file. */
    boolean isOpen(@Nullable Object[] row) {
        if (from == NONE) {
            return true;
        }
        boolean isLast = isCurrent != NONE
                ? Boolean.TRUE.equals(row[isCurrent])
                : endTellsOpen && Objects.equals(to(row), wanted.table().openEnd());
        return isLast && knownTo(row) == null;
    }

    /** After one byte for the caller's use, each value is its length plus one, or 0 for null, and Iceberg's bytes for it. */
    byte[] encode(int tag, @Nullable Object[] row) {
        bytes.cutTo(0).add((byte) tag);
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (value == null) {
                bytes.addVarint(0);
            } else {
                // Iceberg's own conversion of text is slow.
                byte[] encoded = value instanceof String text
                        ? text.getBytes(UTF_8)
                        : ByteBuffers.toByteArray(
                                Conversions.toByteBuffer(fields.get(i).type(), value));
                bytes.addVarint(encoded.length + 1L).add(encoded);
            }
        }
        return bytes.toBytes();
    }

    @Nullable
    Object[] decode(byte[] encoded) {
        @Nullable Object[] row = new Object[fields.size()];
        ByteBuffer in = ByteBuffer.wrap(encoded).position(1);
        for (int i = 0; in.hasRemaining(); i++) {
            int length = ByteUtils.readUnsignedVarint(in) - 1;
            if (length >= 0) {
                Type type = fields.get(i).type();
                row[i] = type.typeId() == Type.TypeID.STRING
                        ? new String(encoded, in.position(), length, UTF_8)
                        : Conversions.fromByteBuffer(type, ByteBuffer.wrap(encoded, in.position(), length));
                in.position(in.position() + length);
            }
        }
        return row;
    }

    private static @Nullable Long time(@Nullable Object[] row, int column) {
        return column != NONE && row[column] instanceof Number time ? time.longValue() : null;
    }

    private ByteBuilder key(@Nullable Object[] row) {
        bytes.cutTo(0);
        for (int i = 0; i < keySize; i++) {
            addRank(bytes, row[i]);
        }
        return bytes;
    }

    private ByteBuilder version(@Nullable Object[] row) {
        return from == NONE ? key(row) : addRank(key(row), row[from]);
    }

    private static ByteBuilder addRank(ByteBuilder rank, @Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            BigInteger digits = decimal.unscaledValue();
            addRank(rank, digits.shiftRight(Long.SIZE).longValue());
            return addRank(rank, digits.longValue() ^ Long.MIN_VALUE);
        }
        if (value instanceof Number number) {
            long unsigned = number.longValue() ^ Long.MIN_VALUE;
            for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
                rank.add((byte) (unsigned >>> shift));
            }
            return rank;
        }
        // UTF-8 has no byte 0xFF, so adding one to each byte keeps the order and frees 0 to mark the end.
        for (byte each : String.valueOf(value).getBytes(UTF_8)) {
            rank.add((byte) (each + 1));
        }
        return rank.add((byte) 0);
    }
}
