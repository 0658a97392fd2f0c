package dev.retcon.mend.repair;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.OutputTopic;
import dev.retcon.output.Revisions;
import dev.retcon.output.RowCodec;
import dev.retcon.output.TimeText;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and corrects one output, for a repair. What it holds may have been written under other settings, or by a
 * stranger. Rows of either style are compared as {@link Entry entries}. For one thread.
 */
final class Amendments {
    private final Table table;
    private final List<String> identity;
    private final RowCodec codec;
    private final Output output;

    /** The Kafka key and the value that an upsert output of the same schema has for a row; no value if it has none. */
    record Entry(byte[] key, byte @Nullable [] value) {}

    Amendments(Table table, Output output) {
        this.table = table;
        this.output = output;
        identity = table.identity(output.rows());
        codec = RowCodec.of(table, output);
    }

    /** Null if the output has no row for this version. */
    @Nullable
    Entry entryOf(Key key, Version version) {
        if (output.rows() == Output.Rows.HISTORY) {
            return new Entry(
                    codec.key(key, version.from()),
                    codec.row(key, version.row(), version).bytes());
        }
        return version.current()
                ? new Entry(
                        codec.key(key, null),
                        codec.row(key, version.row(), null).bytes())
                : null;
    }

    /** What picks the key's partition. */
    byte[] entity(Key key) {
        return codec.entity(key);
    }

    /** Null if the bytes are no Kafka key of this table, in either style. */
    @Nullable
    Key keyOf(byte[] kafkaKey) {
        Cells columns = codec.read(kafkaKey);
        if (columns == null || !identity.containsAll(columns.values().keySet())) {
            return null;
        }
        List<Literal> values = columns.get(table.key());
        return values.stream()
                        .allMatch(value -> value.isText()
                                || value.isNumber()
                                || value.text().matches("true|false"))
                ? Key.of(values.stream()
                        .map(value -> value.isText() ? Literal.ofText(value.text()) : value)
                        .toList())
                : null;
    }

    /** What a retract record leaves of its row. Null for an ERASE, and for what is no record of this log. */
    @Nullable
    Entry replay(Key key, byte[] retractValue) {
        Cells record = rowOf(retractValue);
        if (record == null || !(record.is(Action.INSERT) || record.is(Action.DELETE))) {
            return null;
        }
        Long from = output.rows() == Output.Rows.HISTORY
                ? TimeText.read(table.timeType(), record.get(table.validFromColumn()))
                : null;
        if (from == null && output.rows() == Output.Rows.HISTORY) {
            return null;
        }
        return new Entry(codec.key(key, from), record.is(Action.INSERT) ? codec.row(record.withoutLog()) : null);
    }

    /** Writes the records that turn one value of an entry into another. A log cannot take back what is no row. */
    void amend(
            Key key,
            Entry after,
            byte @Nullable [] before,
            Cause cause,
            Revisions revisions,
            Consumer<OutputRecord> out) {
        Cells old = before == null ? null : rowOf(before);
        new OutputTopic(table, output, codec, revisions)
                .amend(key, after.key(), old == null ? null : codec.row(old.withoutLog()), after.value(), cause, out);
    }

    void erased(Key key, long time, Revisions revisions, Consumer<OutputRecord> out) {
        new OutputTopic(table, output, codec, revisions).forgot(key, time, new Cause(Cause.Kind.ERASE, ""), out);
    }

    private @Nullable Cells rowOf(byte[] value) {
        Cells row = codec.read(value);
        return row != null && row.has(identity) ? row : null;
    }
}
