package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.text.Names;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input's {@code only_when}. A source's delete seldom holds more than the key, so a plain column cannot skip one:
 * the row would stay current for ever.
 */
public final class Filter {
    /** How Debezium marks a flattened delete. The fields that it adds from the envelope start alike. */
    private static final String FLAT_DELETE = "__deleted";

    private final @Nullable Condition condition;
    private final List<String> keyFields;

    public Filter(Table table, Input input) {
        condition = Condition.of(input.onlyWhen(), table, input);
        keyFields = table.key().stream()
                .flatMap(column -> input.field(column).from().stream())
                .toList();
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

    /** A truncate has no row, so only the fields that it does have can speak against it. */
    public boolean admitsTruncate(Event event, RecordParts record) {
        return condition == null
                || condition.admits(
                        event.row(),
                        event.envelope().only(name -> !name.equals("before") && !name.equals("after")),
                        record);
    }

    /** @param row what the event says of the row that goes */
    public boolean admitsDelete(Fields row, Event event, RecordParts record) {
        return condition == null
                || condition.admits(
                        row.only(name -> name.startsWith("__")
                                || keyFields.stream().anyMatch(field -> Names.alike(field, name))),
                        event.envelope().only(name -> !name.equals("before") && !name.equals("after")),
                        record);
    }
}
