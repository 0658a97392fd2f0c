package dev.retcon.mend.purge;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.mend.purge.Outline.Piece;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.OutputTopic;
import dev.retcon.output.RowCodec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Purges the rows of one output that a rule names. An upsert topic loses them as by compaction, and a log keeps them without values. */
final class OutputPurge {
    private final Table table;
    private final Output output;
    private final RowCodec codec;
    private final Outliner outliner;

    /** Tells which records hold values that must go. */
    interface Rule {
        /** Gets all committed records first, each partition's in order. */
        void follow(Key key, InputRecord record);

        /** Is then asked of every record with a value, also of an aborted one. */
        boolean takes(Key key, InputRecord record);
    }

    OutputPurge(Job job, Table table, Output output) {
        this.table = table;
        this.output = output;
        codec = RowCodec.of(table, output);
        outliner = new Outliner(job, output.topic());
    }

    static boolean isLogOfCurrentRows(Output output) {
        return output.style() == Output.Style.RETRACT && output.rows() == Output.Rows.CURRENT;
    }

    Edits search(Rule rule, PurgeReader reader) {
        Map<TopicPartition, Long> ends = reader.ends(output.topic());
        reader.committed(ends, record -> keyOf(record).ifPresent(key -> rule.follow(key, record)));
        Edits edits = new Edits(output.topic(), record -> isLog() ? withoutValues(record) : null);
        reader.all(Map.of(), ends, record -> {
            if (record.value() != null
                    && keyOf(record).filter(key -> rule.takes(key, record)).isPresent()
                    && (!isLog() || hasValues(record))) {
                edits.add(record);
            }
        });
        return edits;
    }

    boolean isLog() {
        return output.style() == Output.Style.RETRACT;
    }

    /** Of an upsert record, only the columns in its Kafka key. Null for a record that Retcon has not written. */
    @Nullable
    Cells rowOf(InputRecord record) {
        return read(isLog() ? record.value() : record.key());
    }

    List<Literal> identity(Cells row) {
        return row.get(table.identity(output.rows()));
    }

    private Optional<Key> keyOf(InputRecord record) {
        return Optional.ofNullable(read(record.key())).map(columns -> Key.of(columns.get(table.key())));
    }

    private boolean hasValues(InputRecord record) {
        Cells row = read(record.value());
        return row != null
                && (row.is(Action.INSERT) || row.is(Action.DELETE))
                && row.values().keySet().stream().anyMatch(column -> isValue(column) && !row.isNull(column));
    }

    /** The bytes are edited, so that the record keeps its schema, its revision and its time. */
    private InputRecord withoutValues(InputRecord record) {
        Outline outline = Objects.requireNonNull(outliner.ofValue(record));
        Piece row = output.schema() == Output.Schema.CONNECT ? outline.root().unwrapped() : outline.root();
        Set<Piece> values = Outline.noPieces();
        row.parts().stream().filter(column -> isValue(column.name())).forEach(values::add);
        return record.with(record.key(), outline.without(values), record.headers());
    }

    private boolean isValue(String column) {
        return !OutputTopic.outlastsValues(table, output, column);
    }

    private @Nullable Cells read(byte @Nullable [] keyOrValue) {
        return keyOrValue == null ? null : codec.read(keyOrValue);
    }
}
