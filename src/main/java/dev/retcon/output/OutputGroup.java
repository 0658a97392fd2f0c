package dev.retcon.output;

import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.output.RowCodec.Encoded;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The outputs of a table that hold the same rows in the same schema, so that each row is encoded once for all. */
final class OutputGroup {
    private final Table table;
    private final RowCodec codec;
    private final List<OutputTopic> topics;
    private final boolean retracts;

    OutputGroup(Table table, List<Output> members, Revisions revisions) {
        this.table = table;
        codec = RowCodec.of(table, members.get(0));
        topics = members.stream()
                .map(output -> new OutputTopic(table, output, codec, revisions))
                .toList();
        retracts = topics.stream().anyMatch(OutputTopic::retracts);
    }

    /** @return whether the version has just become too large */
    boolean history(
            Key key, @Nullable Version before, @Nullable Version after, boolean erasing, Consumer<OutputRecord> out) {
        Encoded now = after == null ? null : codec.row(key, after.row(), after);
        boolean mayLookAlike = before != null && after != null && !endsDiffer(before, after);
        Encoded old = before != null && (mayLookAlike || needsOld(now)) ? codec.row(key, before.row(), before) : null;
        long from = Objects.requireNonNull(after != null ? after : before).from();
        return write(key, codec.key(key, from), old, now, erasing, out);
    }

    /** @return whether the row has just become too large */
    boolean current(Key key, @Nullable Row before, @Nullable Row after, boolean erasing, Consumer<OutputRecord> out) {
        Encoded now = after == null ? null : codec.row(key, after, null);
        Encoded old = before != null && needsOld(now) ? codec.row(key, before, null) : null;
        return write(key, codec.key(key, null), old, now, erasing, out);
    }

    void erased(Key key, long time, Consumer<OutputRecord> out) {
        topics.forEach(topic -> topic.erased(key, time, out));
    }

    private boolean needsOld(@Nullable Encoded now) {
        return retracts || (now != null && now.tooLarge());
    }

    /**
     * Whether the versions differ in Retcon's own columns, as when one is closed. Their rows then need no comparison.
     */
    private boolean endsDiffer(Version before, Version after) {
        return (before.current() != after.current() && table.names().containsKey(OwnColumn.IS_CURRENT))
                || (!Objects.equals(before.to(), after.to()) && table.names().containsKey(OwnColumn.VALID_TO));
    }

    private boolean write(
            Key key,
            byte[] rowKey,
            @Nullable Encoded old,
            @Nullable Encoded now,
            boolean erasing,
            Consumer<OutputRecord> out) {
        if (old != null && now != null && Arrays.equals(old.bytes(), now.bytes())) {
            return false;
        }
        for (OutputTopic topic : topics) {
            topic.amend(key, rowKey, old == null ? null : old.bytes(), now == null ? null : now.bytes(), erasing, out);
        }
        return now != null && now.tooLarge() && (old == null || !old.tooLarge());
    }
}
