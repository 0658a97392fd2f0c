package dev.retcon.sync.iceberg;

import dev.retcon.config.OwnColumn;
import dev.retcon.read.Validity;
import dev.retcon.read.sort.RankBuilder;
import dev.retcon.read.sort.RankSorter;
import dev.retcon.sync.SyncTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The columns of the {@link PackedRow}s of one table, with the wanted ones first. A row's <em>rank</em> is its identity as
 * bytes that sort as the values do:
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
    private final RankBuilder rank = new RankBuilder();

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

    /** Adds the columns that only the table has. */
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

    Type typeOf(int column) {
        return fields.get(column).type();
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

    /** The marks of an audit get shorter ranks, so that they sort ahead of the rows that they concern. */
    RankSorter.Entry entryOf(PackedRow row) {
        byte[] place =
                switch (row.tag()) {
                    case FORGET -> keyRank(row);
                    case END -> versionRank(row);
                    default -> addRank(version(row), row, knownFrom).build();
                };
        return new RankSorter.Entry(place, row.bytes());
    }

    byte[] keyRank(PackedRow row) {
        return key(row).build();
    }

    /** The rank without {@code known_from}. */
    byte[] versionRank(PackedRow row) {
        return version(row).build();
    }

    /** The start of the rank of any row with this value in its first column. */
    static byte[] rankOf(Object value, Type type) {
        PackedRow row = new PackedRow.Builder(1).add(value, type).build(Tag.STORED);
        return addRank(new RankBuilder(), row, 0, type).build();
    }

    /** Whether the ranks of two rows of a history have the same key. */
    static boolean haveSameKey(byte[] one, byte[] other) {
        return one.length == other.length
                && Arrays.equals(one, 0, one.length - Long.BYTES, other, 0, other.length - Long.BYTES);
    }

    static boolean startsWith(byte[] rank, byte[] start) {
        return rank.length >= start.length && Arrays.equals(rank, 0, start.length, start, 0, start.length);
    }

    /** Null for a current row. */
    @Nullable
    Long from(PackedRow row) {
        return time(row, from);
    }

    @Nullable
    Long to(PackedRow row) {
        return time(row, to);
    }

    @Nullable
    Long knownTo(PackedRow row) {
        return time(row, knownTo);
    }

    PackedRow withKnownTo(PackedRow row, long time) {
        PackedRow.Builder ended = new PackedRow.Builder(size());
        for (int i = 0; i < size(); i++) {
            if (i == knownTo) {
                ended.addNumber(time);
            } else {
                ended.copy(row, i);
            }
        }
        return ended.build(row.tag());
    }

    /** Whether it belongs in an open file. */
    boolean isOpen(PackedRow row) {
        if (from == NONE) {
            return true;
        }
        boolean isLast = isCurrent != NONE
                ? !row.isNull(isCurrent) && row.number(isCurrent) != 0
                : endTellsOpen && Objects.equals(to(row), wanted.table().openEnd());
        return isLast && knownTo(row) == null;
    }

    private static @Nullable Long time(PackedRow row, int column) {
        return column == NONE || row.isNull(column) ? null : row.number(column);
    }

    private RankBuilder key(PackedRow row) {
        for (int i = 0; i < keySize; i++) {
            addRank(rank, row, i);
        }
        return rank;
    }

    private RankBuilder version(PackedRow row) {
        return addRank(key(row), row, from);
    }

    private RankBuilder addRank(RankBuilder out, PackedRow row, int column) {
        return column == NONE ? out : addRank(out, row, column, typeOf(column));
    }

    private static RankBuilder addRank(RankBuilder out, PackedRow row, int column, Type type) {
        if (row.isNull(column)) {
            // The value does not fit its type, so the record must not meet any row. This sorts after every real value.
            return out.addNumber(Long.MAX_VALUE).addByte(0xFF);
        }
        return switch (PackedRow.Form.of(type)) {
            case TEXT -> out.addText(row.bytes(), row.start(column), row.end(column));
            case LONG, DATE, BOOLEAN -> out.addNumber(row.number(column));
            case OTHER -> {
                BigInteger digits = ((BigDecimal) row.other(column, type)).unscaledValue();
                yield out.addNumber(digits.shiftRight(Long.SIZE).longValue())
                        .addNumber(digits.longValue() ^ Long.MIN_VALUE);
            }
        };
    }
}
