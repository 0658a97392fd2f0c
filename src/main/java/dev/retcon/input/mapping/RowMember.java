package dev.retcon.input.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.codec.JsonReader;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.UnavailableValue;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An input's {@code row}: the member of a message that holds its row or rows. The message is their envelope. */
public final class RowMember {
    private final String name;
    private final FieldPath path;
    private final Change.Kind kind;
    private final ChangeReader changes;
    private final boolean takesPlainRows;
    private final JsonReader json = new JsonReader();

    public RowMember(String name, Input input, ChangeReader changes) {
        this.name = name;
        this.path = FieldPath.of(name);
        this.kind = input.hasFullRows() ? Change.Kind.FULL : Change.Kind.PARTIAL;
        this.changes = changes;
        this.takesPlainRows =
                input.fields().values().stream().anyMatch(field -> field.from().contains(Input.PLAIN_ROW));
    }

    /** Null if absent. */
    public @Nullable Node find(Fields message) {
        return parsed(path.find(message));
    }

    /** Some tools send the row as text that holds JSON. Any other text stays as it is, and is no row. */
    private @Nullable Node parsed(@Nullable Node row) {
        if (!(row instanceof Leaf text) || !text.isText()) {
            return row;
        }
        try {
            Node parsed = json.read(text.text().getBytes(UTF_8));
            return parsed instanceof Leaf ? row : parsed;
        } catch (BadRecord notJson) {
            return row;
        }
    }

    /** The events of a message whose list of rows is empty. A delete still needs a key, and others say nothing. */
    public List<Event> eventsWithoutRows(Fields message, RecordParts record) {
        Event delete = rowlessDelete(message, record);
        return delete == null ? List.of() : List.of(delete);
    }

    /**
     * The event of the member, or of one of its elements. A delete needs no row, if its envelope tells all.
     *
     * @throws BadRecord if it is no row
     */
    public Event event(@Nullable Node row, Fields message, RecordParts record) {
        if (parsed(row) instanceof Fields fields) {
            return Event.of(kind, UnavailableValue.mark(fields), message);
        }
        if (takesPlainRows && row != null && !Node.isBlank(row)) {
            return Event.of(kind, Fields.of(Map.of(Input.PLAIN_ROW, row)), message);
        }
        Event delete = Node.isBlank(row) ? rowlessDelete(message, record) : null;
        if (delete != null) {
            return delete;
        }
        throw BadRecord.inField(
                Reason.UNSUPPORTED,
                name,
                row,
                "but row needs an object there, or an array of them; name a plain value as $row under fields, or skip the message with only_when");
    }

    private @Nullable Event rowlessDelete(Fields message, RecordParts record) {
        Change.Kind rowless = changes.kind(Event.of(Change.Kind.PARTIAL, Fields.EMPTY, message), record);
        return rowless == Change.Kind.DELETE || rowless == Change.Kind.ERASE
                ? new Event(rowless, Fields.EMPTY, message, null, List.of(), true)
                : null;
    }
}
