package dev.retcon.input.format;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a source says of one entity, with its format taken off and none of the input's settings applied yet.
 *
 * @param row the fields that can become columns
 * @param envelope the fields that a setting can name, but that never reach a row unasked
 * @param time what counts unless the input sets {@code time}
 * @param sequence what counts unless the input sets {@code sequence}
 * @param keyInRecordKey whether the Kafka key holds the key fields that the row lacks
 * @param before the row ahead of an update, whose key may have been another
 */
public record Event(
        Change.Kind kind,
        Fields row,
        Fields envelope,
        @Nullable Node time,
        List<Ordinal> sequence,
        boolean keyInRecordKey,
        @Nullable Fields before) {
    public Event(
            Change.Kind kind,
            Fields row,
            Fields envelope,
            @Nullable Node time,
            List<Ordinal> sequence,
            boolean keyInRecordKey) {
        this(kind, row, envelope, time, sequence, keyInRecordKey, null);
    }

    /** An event with nothing but its fields. */
    public static Event plain(Change.Kind kind, Fields row) {
        return of(kind, row, Fields.EMPTY);
    }

    /** An event whose format gives it neither a time nor a sequence. */
    public static Event of(Change.Kind kind, Fields row, Fields envelope) {
        return new Event(kind, row, envelope, null, List.of(), false);
    }
}
