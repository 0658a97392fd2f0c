package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.text.Names;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.Fields;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input's {@code only_when}. A source's delete seldom holds more than the key, so a plain column cannot skip one:
 * the row would stay current for ever. For the same reason, a Debezium row that fails on a column ends its key.
 */
public final class Filter {
    /** How Debezium marks a flattened delete. The fields that it adds from the envelope start alike. */
    private static final String FLAT_DELETE = "__deleted";

    private final @Nullable Condition condition;
    private final List<String> keyFields;
    private final boolean endsRows;

    /** The inputs that read the same records into the same keys of the same source. Null stands for no filter. */
    private final List<@Nullable Condition> siblings = new ArrayList<>();

    public Filter(Table table, Input input) {
        condition = Condition.of(input.onlyWhen(), table, input);
        keyFields = input.fieldsOf(table.key());
        endsRows = input.format() == Input.Format.DEBEZIUM;
        for (Input other : table.inputsOf(input.topic())) {
            if (!other.id().equals(input.id())
                    && other.source().equals(input.source())
                    && other.fieldsOf(table.key()).equals(keyFields)) {
                siblings.add(Condition.of(other.onlyWhen(), table, other));
            }
        }
    }

    public boolean admits(Event event, RecordParts record) {
        if (condition == null) {
            return true;
        }
        boolean deletes = event.kind() == Change.Kind.DELETE
                || event.kind() == Change.Kind.ERASE
                || event.kind() == Change.Kind.MERGE
                || "true".equals(event.row().text(FLAT_DELETE));
        return deletes ? admitsDelete(event.row(), event, record) : condition.holds(event, record);
    }

    /** For an event that is not admitted: whether its row is one of this input's, and has left the filter. */
    public boolean ends(Event event, RecordParts record) {
        return endsRows
                && condition != null
                && admitsDelete(event.row(), event, record)
                && condition.failsOnRow(event, record)
                && siblings.stream().noneMatch(other -> other == null || other.holds(event, record));
    }

    /** A truncate has no row, so it fails only on the fields that it does have. */
    public boolean admitsTruncate(Event event, RecordParts record) {
        return condition == null || condition.admits(event.row(), Fields.EMPTY, withoutRows(event), record);
    }

    /** @param row what the event says of the row that goes */
    public boolean admitsDelete(Fields row, Event event, RecordParts record) {
        return condition == null || condition.admits(row.only(this::isAlwaysSent), row, withoutRows(event), record);
    }

    private boolean isAlwaysSent(String name) {
        return name.startsWith("__") || keyFields.stream().anyMatch(field -> Names.alike(field, name));
    }

    private static Fields withoutRows(Event event) {
        return event.envelope().only(name -> !name.equals("before") && !name.equals("after"));
    }
}
