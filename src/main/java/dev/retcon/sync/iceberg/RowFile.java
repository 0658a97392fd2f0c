package dev.retcon.sync.iceberg;

import dev.retcon.config.OwnColumn;
import dev.retcon.sync.SyncTable;
import dev.retcon.sync.iceberg.storage.OwnFiles;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A data file, and what its name and its bounds tell of its rows.
 *
 * @param lowest no rank in it is lower
 * @param highest each rank in it is lower or starts with this; null if that is not known
 * @param latest no version in it starts later, nor does one in a history end later
 */
record RowFile(DataFile file, byte[] lowest, byte @Nullable [] highest, long latest) {
    static final String OPEN = "retcon-open-";
    static final String CLOSED = "retcon-closed-";

    static RowFile of(DataFile file, Schema schema, SyncTable wanted) {
        Types.NestedField first = schema.findField(wanted.table().key().get(0));
        Function<OwnColumn, Optional<Long>> upper = own -> wanted.own(own)
                .map(schema::findField)
                .flatMap(column -> bound(file.upperBounds(), column))
                .map(time -> ((Number) time).longValue());
        Function<Object, byte[]> rank = value -> RowLayout.rankOf(value, first.type());
        long latestStart = upper.apply(OwnColumn.VALID_FROM).orElse(Long.MAX_VALUE);
        return new RowFile(
                file,
                bound(file.lowerBounds(), first).map(rank).orElse(new byte[0]),
                bound(file.upperBounds(), first).map(rank).orElse(null),
                wanted.isAudit()
                        ? latestStart
                        : Math.max(latestStart, upper.apply(OwnColumn.VALID_TO).orElse(latestStart)));
    }

    /** A file that another engine wrote may hold rows of both kinds, so it is not closed. */
    boolean isClosed() {
        return OwnFiles.nameOf(file.location()).startsWith(CLOSED);
    }

    /** The values of a map by rank that may concern its rows. */
    <T> Stream<T> within(NavigableMap<byte[], T> byRank) {
        return byRank.tailMap(lowest, true).entrySet().stream()
                .takeWhile(entry -> highest == null
                        || Arrays.compareUnsigned(entry.getKey(), highest) < 0
                        || RowLayout.startsWith(entry.getKey(), highest))
                .map(Map.Entry::getValue);
    }

    private static Optional<Object> bound(@Nullable Map<Integer, ByteBuffer> bounds, Types.NestedField column) {
        return Optional.ofNullable(bounds)
                .map(all -> all.get(column.fieldId()))
                .map(bytes -> Conversions.<Object>fromByteBuffer(column.type(), bytes));
    }
}
