package dev.retcon.input.watch;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.input.format.Event;
import dev.retcon.input.mapping.NameWatch;
import dev.retcon.input.mapping.RecordParts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks on while one decoder reads one input. */
public final class InputWatch {
    private final NameWatch names;
    private final FieldWatch fields;
    private final SentColumns.@Nullable Watch columns;

    public InputWatch(Table table, Input input) {
        names = new NameWatch(table, input);
        fields = new FieldWatch(table, input);
        columns = SentColumns.sharing(table).contains(input)
                ? new SentColumns.Watch(input.id().toString())
                : null;
    }

    /** For every event, also one that is not meant for the table. */
    public void see(Event event, RecordParts parts) {
        names.see(event, parts);
    }

    /** For an event that is meant for the table, even if it is then rejected. */
    public void seeAdmitted(Event event, RecordParts parts, InputRecord record) {
        names.seeAdmitted(event, parts);
        if (event.kind() == Change.Kind.FULL || event.kind() == Change.Kind.PARTIAL) {
            fields.see(names.rowOf(event, parts), record);
        }
    }

    public void see(Change change) {
        names.see(change.patch());
        if (columns != null) {
            columns.see(change);
        }
    }

    /** How many rows have been counted so far. */
    public long rows() {
        return fields.rows();
    }

    public Observations observations() {
        return new Observations(
                names.uses(),
                fields.rows() == 0 ? List.of() : List.of(fields.sent(names.twins())),
                columns == null ? List.of() : List.of(columns.sent()));
    }
}
