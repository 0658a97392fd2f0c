package dev.retcon.sync;

import dev.retcon.config.ColumnType;
import dev.retcon.config.ColumnType.Kind;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.output.Cells;
import dev.retcon.output.OutputColumns;
import dev.retcon.output.RowCodec;
import dev.retcon.output.TimeText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One read of a topic: passes on the records that are rows of the table, and counts them. */
final class TopicFeed {
    /**
     * During a long read, compaction may remove a record because a newer one has arrived past the end of the read. So the
     * read goes on to the new end, in at most this many passes.
     */
    private static final int PASSES = 3;

    private final Table table;
    private final Output output;
    private final TopicTap tap;
    private final SyncListener listener;
    private final RowCodec codec;
    private final List<String> identity;
    private final Map<String, ColumnType> types;
    private long records;
    private long newest;

    TopicFeed(Table table, Output output, TopicTap tap, SyncListener listener) {
        this.table = table;
        this.output = output;
        this.tap = tap;
        this.listener = listener;
        codec = RowCodec.of(table, output);
        identity = table.identity(output.rows());
        types = OutputColumns.of(table, output.rows(), output.style());
    }

    Cursor start() {
        return tap.start(output.topic()).orElseThrow(() -> NotReady.missing(output.topic()));
    }

    Cursor end() {
        return tap.end(output.topic()).orElseThrow(() -> NotReady.missing(output.topic()));
    }

    /** Stages the records of an upsert topic, and returns how far it has read. */
    Cursor copy(Cursor start, Stage stage) {
        Set<String> columns = types.keySet();
        PlainRows plain = output.schema() == Output.Schema.NONE ? new PlainRows(columns) : null;
        int[] places = identity.stream().mapToInt(List.copyOf(columns)::indexOf).toArray();
        Kind[] kinds = identity.stream().map(this::kindOf).toArray(Kind[]::new);
        return scan(start, (record, bytes) -> {
            StagedRow row = plain == null ? null : plain.read(bytes);
            if (row == null) {
                Cells cells = codec.read(bytes);
                if (cells == null) {
                    return false;
                }
                row = StagedRow.of(cells, columns);
            }
            for (int i = 0; i < places.length; i++) {
                if (row.isNull(places[i]) || !isOfKind(row.json()[row.start(places[i])], kinds[i])) {
                    return false;
                }
            }
            stage.add(record.value() == null ? Stage.Effect.REMOVE : Stage.Effect.PUT, row);
            return true;
        });
    }

    /** Passes on the records of a topic of either style, and returns how far it has read. */
    Cursor read(Cursor start, BiConsumer<ConsumerRecord<byte[], byte[]>, Cells> out) {
        return scan(start, (record, bytes) -> {
            Cells row = codec.read(bytes);
            if (row == null || !isOfTable(row)) {
                return false;
            }
            out.accept(record, row);
            return true;
        });
    }

    /** Whether these could be the values of a key of the table. */
    boolean isKey(List<Literal> values) {
        return values.size() == table.key().size() && areOfKind(values, table.key());
    }

    /** The latest Kafka timestamp so far. */
    long newest() {
        return newest;
    }

    /** Reads a key or value again that was passed on before. */
    Cells cells(byte[] keyOrValue) {
        return Objects.requireNonNull(codec.read(keyOrValue));
    }

    /** @param taker gets a record with its value, or with its key if it is a tombstone, and tells whether that is a row */
    private Cursor scan(Cursor start, BiPredicate<ConsumerRecord<byte[], byte[]>, byte[]> taker) {
        Cursor reached = start;
        for (int pass = 0; pass <= PASSES; pass++) {
            Cursor end = end();
            if (!reached.leadsTo(end)) {
                throw new NotReady("The topic " + output.topic() + " was replaced while it was read.");
            }
            if (pass == PASSES || reached.equals(end)) {
                break;
            }
            tap.read(output.topic(), reached, end, record -> offer(record, taker));
            reached = end;
        }
        return reached;
    }

    private void offer(
            ConsumerRecord<byte[], byte[]> record, BiPredicate<ConsumerRecord<byte[], byte[]>, byte[]> taker) {
        newest = Math.max(newest, record.timestamp());
        byte[] bytes = record.value() == null ? record.key() : record.value();
        if (bytes == null || !taker.test(record, bytes)) {
            listener.notice(
                    output.topic() + " has records that are no rows of " + table.name() + ". They are left out.");
        }
        listener.reading(output.topic(), ++records);
    }

    private boolean isOfTable(Cells row) {
        if (output.style() == Output.Style.UPSERT) {
            return areOfKind(row.get(identity), identity);
        }
        String time = row.isNotice() ? table.eraseTimeColumn() : table.validFromColumn();
        return isKey(row.get(table.key()))
                && row.get(OwnColumn.REVISION).text().matches("\\d{1,16}")
                && TimeText.read(table.timeType(), row.get(time)) != null;
    }

    private boolean areOfKind(List<Literal> values, List<String> columns) {
        return IntStream.range(0, values.size())
                .allMatch(i -> isOfKind(values.get(i).json()[0], kindOf(columns.get(i))));
    }

    private Kind kindOf(String column) {
        return Objects.requireNonNull(types.get(column)).kind();
    }

    /** The first byte of a JSON value tells what it is. */
    private static boolean isOfKind(byte first, Kind kind) {
        return switch (kind) {
            case LONG, DECIMAL -> first == '-' || Character.isDigit(first);
            case BOOLEAN -> first == 't' || first == 'f';
            default -> first == '"';
        };
    }
}
