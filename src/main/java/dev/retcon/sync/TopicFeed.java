package dev.retcon.sync;

import dev.retcon.config.ColumnType;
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
import java.util.function.BiConsumer;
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

    /** Returns how far it has read. A tombstone comes with the columns of its key. */
    Cursor read(Cursor start, BiConsumer<ConsumerRecord<byte[], byte[]>, Cells> out) {
        Cursor reached = start;
        for (int pass = 0; pass <= PASSES; pass++) {
            Cursor end = end();
            if (!reached.leadsTo(end)) {
                throw new NotReady("The topic " + output.topic() + " was replaced while it was read.");
            }
            if (pass == PASSES || reached.equals(end)) {
                break;
            }
            tap.read(output.topic(), reached, end, record -> pass(record, out));
            reached = end;
        }
        return reached;
    }

    /** The latest Kafka timestamp so far. */
    long newest() {
        return newest;
    }

    /** Reads a key or value again that was passed on before. */
    Cells cells(byte[] keyOrValue) {
        return Objects.requireNonNull(codec.read(keyOrValue));
    }

    private void pass(ConsumerRecord<byte[], byte[]> record, BiConsumer<ConsumerRecord<byte[], byte[]>, Cells> out) {
        newest = Math.max(newest, record.timestamp());
        byte[] bytes = record.value() == null ? record.key() : record.value();
        Cells row = bytes == null ? null : codec.read(bytes);
        if (row != null && isOfTable(row)) {
            out.accept(record, row);
        } else {
            listener.notice(
                    output.topic() + " has records that are no rows of " + table.name() + ". They are left out.");
        }
        listener.reading(output.topic(), ++records);
    }

    private boolean isOfTable(Cells row) {
        if (output.style() == Output.Style.UPSERT) {
            return has(row, identity);
        }
        String time = row.isNotice() ? table.eraseTimeColumn() : table.validFromColumn();
        return has(row, table.key())
                && row.get(OwnColumn.REVISION).text().matches("\\d{1,16}")
                && TimeText.read(table.timeType(), row.get(time)) != null;
    }

    private boolean has(Cells row, List<String> columns) {
        for (String column : columns) {
            Literal value = row.get(column);
            boolean fits =
                    switch (Objects.requireNonNull(types.get(column)).kind()) {
                        case LONG, DECIMAL -> value.isNumber();
                        case BOOLEAN -> value.toString().matches("true|false");
                        default -> value.isText();
                    };
            if (!fits) {
                return false;
            }
        }
        return true;
    }
}
