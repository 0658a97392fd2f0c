package dev.retcon.sync.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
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
import org.apache.kafka.common.header.Header;

/**
 * What a search of a table's retract log for ERASE records has found. Upsert topics do not tell an erase from any other
 * correction, and only an erase may cut the life of old snapshots short.
 *
 * @param reached where the next search starts
 */
record EraseWatch(boolean found, Cursor reached) {
    /**
     * After an erase it waits for the transactions that are open, so that the round which follows has all of that erase.
     *
     * @param watched how far the log was searched for each table that has snapshots; an element is empty if that is unknown
     * @return empty if the table has no such log
     */
    static Optional<EraseWatch> search(List<SyncTable> tables, List<Optional<Cursor>> watched, TopicTap tap) {
        dev.retcon.config.Table table = tables.get(0).table();
        return table.outputs().stream()
                .filter(output -> output.style() == Output.Style.RETRACT)
                .findFirst()
                .flatMap(log -> tap.end(log.topic()).map(end -> {
                    if (watched.isEmpty()) {
                        return new EraseWatch(false, end);
                    }
                    Cursor start = tap.start(log.topic()).orElse(end);
                    Optional<Cursor> from =
                            earliest(watched).filter(cursor -> start.leadsTo(cursor) && cursor.leadsTo(end));
                    if (from.isPresent() && !hasErase(RowCodec.of(table, log), log.topic(), from.get(), end, tap)) {
                        return new EraseWatch(false, end);
                    }
                    boolean isComplete = tables.stream().allMatch(each -> tap.awaitOpenTransactions(each.topic()));
                    return new EraseWatch(true, isComplete ? end : from.orElse(start));
                }));
    }

    private static Optional<Cursor> earliest(List<Optional<Cursor>> cursors) {
        return cursors.stream()
                .flatMap(Optional::stream)
                .filter(cursor -> cursors.stream()
                        .allMatch(other -> other.filter(cursor::leadsTo).isPresent()))
                .findFirst();
    }

    private static boolean hasErase(RowCodec codec, String topic, Cursor from, Cursor to, TopicTap tap) {
        boolean[] found = {false};
        tap.read(topic, from, to, record -> {
            Cells row = found[0] || record.value() == null || hasOtherCause(record) ? null : codec.read(record.value());
            found[0] |= row != null && row.is(Action.ERASE);
        });
        return found[0];
    }

    /** It spares reading the value. What release 0.2.0 wrote has no cause. */
    private static boolean hasOtherCause(ConsumerRecord<byte[], byte[]> record) {
        Header cause = record.headers().lastHeader(Cause.HEADER);
        return cause != null
                && cause.value() != null
                && !new String(cause.value(), UTF_8).startsWith(new Cause(Cause.Kind.ERASE, "").toString());
    }
}
