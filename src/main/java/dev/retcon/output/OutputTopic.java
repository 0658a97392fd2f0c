package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.timeline.report.Cause;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a row that comes, goes or changes into the records of one output, for the job and for a repair alike.
 *
 * @param written the codec that the rows in the topic were written with. Only in an edit is it not {@code codec}
 */
public record OutputTopic(Table table, Output output, RowCodec codec, RowCodec written, Revisions revisions) {
    public OutputTopic(Table table, Output output, RowCodec codec, Revisions revisions) {
        this(table, output, codec, codec, revisions);
    }

    /**
     * Both rows are encoded, and null stands for no row.
     *
     * @param before needed only by a retract log
     */
    public void amend(
            Key key,
            byte[] rowKey,
            byte @Nullable [] before,
            byte @Nullable [] after,
            Cause cause,
            Consumer<OutputRecord> out) {
        if (!retracts()) {
            out.accept(record(codec, key, rowKey, after, Map.of()));
            return;
        }
        Map<String, byte[]> headers = headersOf(cause);
        if (before != null) {
            out.accept(logged(
                    written,
                    key,
                    cause.hidesValues() ? withoutValues(before) : before,
                    Action.DELETE,
                    after != null,
                    headers));
        }
        if (after != null) {
            out.accept(logged(codec, key, after, Action.INSERT, before != null, headers));
        }
    }

    /** Tells a log's readers to purge their copies, after an erase or a prune. A prune leaves the current rows alone. */
    public void forgot(Key key, long time, Cause cause, Consumer<OutputRecord> out) {
        boolean pruned = cause.kind() == Cause.Kind.PRUNE;
        if (retracts() && !(pruned && output.rows() == Output.Rows.CURRENT)) {
            Cells notice = Cells.ofKey(table, key);
            notice.values().put(table.eraseTimeColumn(), TimeText.of(table.timeType(), time));
            out.accept(logged(
                    codec, key, codec.row(notice), pruned ? Action.PRUNE : Action.ERASE, false, headersOf(cause)));
        }
    }

    public boolean retracts() {
        return output.style() == Output.Style.RETRACT;
    }

    private static Map<String, byte[]> headersOf(Cause cause) {
        return Map.of(Cause.HEADER, cause.toString().getBytes(UTF_8));
    }

    private OutputRecord logged(
            RowCodec by, Key key, byte[] row, Action action, boolean update, Map<String, byte[]> headers) {
        return record(by, key, by.key(key, null), by.logged(row, action, update, revisions.next()), headers);
    }

    private OutputRecord record(
            RowCodec by, Key key, byte[] kafkaKey, byte @Nullable [] value, Map<String, byte[]> headers) {
        byte[] sent = value == null ? null : by.sendable(value);
        return new OutputRecord(output.topic(), by.entity(key), by.sendable(kafkaKey), sent, headers);
    }

    private byte[] withoutValues(byte[] row) {
        Cells columns = Objects.requireNonNull(written.read(row));
        columns.values().keySet().removeIf(column -> !outlastsValues(table, output, column));
        return written.row(columns);
    }

    /**
     * Whether a column stays when a row loses its erased or pruned values. The key and Retcon's own columns do, so that a log still
     * replays. Those of {@code add_columns} go, since they tell of the values and of other keys.
     */
    public static boolean outlastsValues(Table table, Output output, String column) {
        return table.key().contains(column)
                || OwnColumn.LOG.contains(column)
                || (output.rows() == Output.Rows.HISTORY
                        && table.names().entrySet().stream()
                                .anyMatch(own ->
                                        own.getValue().equals(column) && !OwnColumn.OPTIONAL.contains(own.getKey())));
    }
}
