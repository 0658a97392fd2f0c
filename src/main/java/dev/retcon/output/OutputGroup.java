package dev.retcon.output;

import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.report.Cause;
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

    /** The codec that the rows in the topics were written with; null if the outputs are new, and have none yet. */
    private final @Nullable RowCodec written;

    private final boolean edits;
    private final List<OutputTopic> topics;
    private final boolean retracts;

    /** @param earlier the table as its rows were written, for an edit; otherwise null */
    OutputGroup(Table table, @Nullable Table earlier, List<Output> members, RowCodecs codecs, Revisions revisions) {
        this.table = table;
        codec = codecs.of(members.get(0));
        edits = earlier != null;
        written = earlier == null
                ? codec
                : earlier.outputs().contains(members.get(0)) ? RowCodec.of(earlier, members.get(0)) : null;
        topics = members.stream()
                .map(output ->
                        new OutputTopic(table, output, codec, Objects.requireNonNullElse(written, codec), revisions))
                .toList();
        retracts = topics.stream().anyMatch(OutputTopic::retracts);
    }

    /** @return whether the version has just become too large */
    boolean history(
            Key key, @Nullable Version before, @Nullable Version after, Cause cause, Consumer<OutputRecord> out) {
        Encoded now = after == null ? null : codec.row(key, after.row(), after);
        boolean mayLookAlike = before != null && after != null && (edits || !endsDiffer(before, after));
        Encoded old = before != null && written != null && (mayLookAlike || needsOld(now))
                ? written.row(key, before.row(), before)
                : null;
        long from = Objects.requireNonNull(after != null ? after : before).from();
        return write(key, codec.key(key, from), old, now, cause, out);
    }

    /** @return whether the row has just become too large */
    boolean current(Key key, @Nullable Row before, @Nullable Row after, Cause cause, Consumer<OutputRecord> out) {
        Encoded now = after == null ? null : codec.row(key, after, null);
        Encoded old =
                before != null && written != null && (edits || needsOld(now)) ? written.row(key, before, null) : null;
        return write(key, codec.key(key, null), old, now, cause, out);
    }

    void forgot(Key key, long time, Cause cause, Consumer<OutputRecord> out) {
        topics.forEach(topic -> topic.forgot(key, time, cause, out));
    }

    /** A retract log repeats the old row. And a row that is too large is reported only if the old one was not. */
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
            Cause cause,
            Consumer<OutputRecord> out) {
        if (now == null ? written == null : old != null && Arrays.equals(old.bytes(), now.bytes())) {
            return false;
        }
        for (OutputTopic topic : topics) {
            topic.amend(key, rowKey, old == null ? null : old.bytes(), now == null ? null : now.bytes(), cause, out);
        }
        return now != null && now.tooLarge() && (old == null || !old.tooLarge());
    }
}
