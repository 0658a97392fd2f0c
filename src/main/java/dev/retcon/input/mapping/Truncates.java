package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.BadRecord;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells the events that end every key of an input's source. */
public final class Truncates {
    private static final Set<String> NAMING_A_TABLE =
            Set.of("source.table", "source.schema", "source.db", "source.name");

    private final @Nullable Condition condition;
    private final boolean hasOneTable;

    public Truncates(Table table, Input input) {
        condition = Condition.of(input.truncateWhen(), table, input);
        Input.Condition only = input.onlyWhen();
        boolean picksSeveral = only != null
                && only.values().entrySet().stream()
                        .anyMatch(clause ->
                                NAMING_A_TABLE.contains(clause.getKey().replace("$envelope.", ""))
                                        && (clause.getValue().size() > 1
                                                || only.negated().contains(clause.getKey())));
        hasOneTable = !picksSeveral
                && table.inputs().stream()
                                .filter(other -> other.format() == Input.Format.DEBEZIUM
                                        && other.source().equals(input.source()))
                                .count()
                        == 1;
    }

    /** Whether the event is no row's change: its source calls it a truncate, or {@code truncate_when} does. */
    public boolean claims(Event event, RecordParts record) {
        return event.kind() == Change.Kind.END || (condition != null && condition.holds(event, record));
    }

    /**
     * Whether such an event ends the keys, or is to be skipped.
     *
     * @throws BadRecord if that cannot be known
     */
    public boolean counts(Event event, RecordParts record) {
        if (condition == null && !hasOneTable) {
            throw new BadRecord(
                    Reason.UNSUPPORTED,
                    "this truncate is of one database table, but several feed its source, and it would end the keys of all;"
                            + " say which truncates are meant with truncate_when, or give each table a source of its own");
        }
        return condition == null || condition.holds(event, record);
    }
}
