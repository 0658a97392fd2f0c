package dev.retcon.sync.iceberg;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import dev.retcon.sync.SyncTable;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * What a search of a table's retract log for ERASE records has found. Upsert topics do not tell an erase from any other
 * correction, and only an erase may cut the life of old snapshots short.
 *
 * @param reached where the next search starts
 */
record EraseWatch(boolean found, Cursor reached) {
    private static final String ERASE = new Cause(Cause.Kind.ERASE, "").toString();

    /**
     * After an erase it waits for the transactions that are open, so that the round which follows has all of that erase. If a
     * part of the log cannot be searched, it assumes an erase there.
     *
     * @param watched how far the log was searched for each table that has snapshots; an element is empty if that is unknown
     * @return empty if the table has no such log
     */
    static Optional<EraseWatch> search(List<SyncTable> tables, List<Optional<Cursor>> watched, TopicTap tap) {
        Table table = tables.get(0).table();
        Output log = table.outputs().stream()
                .filter(output -> output.style() == Output.Style.RETRACT)
                .findFirst()
                .orElse(null);
        Cursor end = log == null ? null : tap.end(log.topic()).orElse(null);
        if (log == null || end == null) {
            return Optional.empty();
        }
        if (watched.isEmpty()) {
            return Optional.of(new EraseWatch(false, end));
        }
        Cursor start = tap.start(log.topic()).orElse(end);
        Optional<Cursor> from = earliest(watched).filter(cursor -> start.leadsTo(cursor) && cursor.leadsTo(end));
        RowCodec codec = RowCodec.of(table, log);
        if (from.isPresent() && !tap.finds(log.topic(), from.get(), end, record -> isErase(codec, record))) {
            return Optional.of(new EraseWatch(false, end));
        }
        boolean isComplete = tables.stream().allMatch(each -> tap.awaitOpenTransactions(each.topic()));
        return Optional.of(new EraseWatch(true, isComplete ? end : from.orElse(start)));
    }

    /** Empty unless all are known, and one of them leads to all others. */
    private static Optional<Cursor> earliest(List<Optional<Cursor>> cursors) {
        return cursors.stream()
                .flatMap(Optional::stream)
                .filter(cursor -> cursors.stream()
                        .allMatch(other -> other.filter(cursor::leadsTo).isPresent()))
                .findFirst();
    }

    /** The header spares reading the value of most records. */
    private static boolean isErase(RowCodec codec, ConsumerRecord<byte[], byte[]> record) {
        String cause = TopicTap.causeOf(record);
        boolean mayBe = record.value() != null && (cause == null || cause.startsWith(ERASE));
        Cells row = mayBe ? codec.read(record.value()) : null;
        return row != null && row.is(Action.ERASE);
    }
}
