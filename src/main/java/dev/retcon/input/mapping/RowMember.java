package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.UnavailableValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An input's {@code row}: the member of a message that holds its row or rows. The message is their envelope. */
public final class RowMember {
    private final String name;
    private final FieldPath path;
    private final Change.Kind kind;
    private final ChangeReader changes;

    public RowMember(String name, Input input, ChangeReader changes) {
        this.name = name;
        this.path = FieldPath.of(name);
        this.kind = input.hasFullRows() ? Change.Kind.FULL : Change.Kind.PARTIAL;
        this.changes = changes;
    }

    /** Null if absent. */
    public @Nullable Node find(Fields message) {
        return path.find(message);
    }

    /**
     * The event of the member, or of one of its elements. A delete needs no row, if its envelope tells all.
     *
     * @throws BadRecord if it is no row
     */
    public Event event(@Nullable Node row, Fields message, RecordParts record) {
        if (row instanceof Fields fields) {
            return new Event(kind, UnavailableValue.mark(fields), message, null, List.of(), false);
        }
        Change.Kind rowless =
                changes.kind(new Event(Change.Kind.PARTIAL, Fields.EMPTY, message, null, List.of(), false), record);
        if (Node.isBlank(row) && (rowless == Change.Kind.DELETE || rowless == Change.Kind.ERASE)) {
            return new Event(rowless, Fields.EMPTY, message, null, List.of(), true);
        }
        throw BadRecord.inField(
                Reason.UNSUPPORTED,
                name,
                row,
                "but row needs an object there, or an array of them; skip other messages with only_when");
    }
}
