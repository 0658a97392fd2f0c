package dev.retcon.output;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a row that comes, goes or changes into the records of one output, for the job and for a repair alike. */
public record OutputTopic(Table table, Output output, RowCodec codec, Revisions revisions) {
    /**
     * Writes the records that replace one row with another. Both are as the codec writes them, and null means no row.
     *
     * @param before needed only by a retract log
     * @param erasing whether {@code before} may hold erased values, which must not be written again
     */
    public void amend(
            Key key,
            byte[] rowKey,
            byte @Nullable [] before,
            byte @Nullable [] after,
            boolean erasing,
            Consumer<OutputRecord> out) {
        if (!retracts()) {
            out.accept(record(key, rowKey, after));
            return;
        }
        if (before != null) {
            out.accept(logged(key, erasing ? withoutValues(before) : before, Action.DELETE, after != null));
        }
        if (after != null) {
            out.accept(logged(key, after, Action.INSERT, before != null));
        }
    }

    /** Tells a log's readers that the key was erased up to this time. */
    public void erased(Key key, long time, Consumer<OutputRecord> out) {
        if (retracts()) {
            Cells notice = Cells.ofKey(table, key);
            notice.values().put(table.eraseTimeColumn(), TimeText.of(table.timeType(), time));
            out.accept(logged(key, codec.row(notice), Action.ERASE, false));
        }
    }

    public boolean retracts() {
        return output.style() == Output.Style.RETRACT;
    }

    private OutputRecord logged(Key key, byte[] row, Action action, boolean update) {
        byte[] value = codec.logged(row, action, update, revisions.next());
        return record(key, codec.key(key, null), value);
    }

    private OutputRecord record(Key key, byte[] kafkaKey, byte @Nullable [] value) {
        byte[] sent = value == null ? null : codec.sendable(value);
        return new OutputRecord(output.topic(), codec.entity(key), codec.sendable(kafkaKey), sent, Map.of());
    }

    private byte[] withoutValues(byte[] row) {
        Cells columns = Objects.requireNonNull(codec.read(row));
        boolean history = output.rows() == Output.Rows.HISTORY;
        columns.values()
                .keySet()
                .removeIf(column -> !table.key().contains(column)
                        && !(history && table.names().containsValue(column)));
        return codec.row(columns);
    }
}
