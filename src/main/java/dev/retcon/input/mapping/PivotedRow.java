package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.text.Names;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An input's {@code pivot}: a record names one field and holds its value, and so stands for a row of that one field. Only
 * the columns are read from that row. The key, the time and the conditions are the record's own, whatever field it names.
 */
final class PivotedRow {
    private final SourceField name;
    private final SourceField value;

    PivotedRow(Input.Pivot pivot) {
        name = new SourceField(pivot.name());
        value = new SourceField(pivot.value());
    }

    /** @throws BadRecord if it names no field, and does not restore its key either */
    Fields of(Event event, Change.Kind kind, RecordParts record) {
        Node named = name.find(event, record);
        Leaf field = Node.isBlank(named) ? null : Node.scalar(named);
        if (field == null && kind == Change.Kind.RESTORE) {
            return Fields.EMPTY;
        }
        if (field == null) {
            throw BadRecord.inField(
                    Reason.UNSUPPORTED,
                    name.name(),
                    named,
                    "but pivot needs the name of a field there; skip other records with only_when");
        }
        Node sent = value.find(event, record);
        return Fields.of(Map.of(
                field.text(), sent == null || (sent instanceof Leaf leaf && leaf.isEmptyText()) ? Node.NULL : sent));
    }

    /** What {@code fields} asks of the record itself, such as who made the change. Null if absent, or part of the pair. */
    @Nullable
    Node beside(SourceField source, Event event, RecordParts record) {
        return Names.alike(source.name(), name.name()) || Names.alike(source.name(), value.name())
                ? null
                : source.find(event, record);
    }
}
