package dev.retcon.input;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.mapping.KeyedChange;
import dev.retcon.input.registry.SchemaId;
import java.util.List;

/**
 * All that one record gives one table. Each list is in the order of the table's inputs, and then of the record's elements.
 *
 * @param skipped how many events were sound, but not meant for the table
 */
public record DecodedRecord(
        Table table,
        InputRecord record,
        List<KeyedChange> changes,
        List<CloseRecord> closeRecords,
        List<Rejection> rejections,
        int skipped) {

    /** The input through which a change, a close record or a rejection of this record came. */
    public Input inputAt(LogPlace place) {
        for (Input input : table.inputs()) {
            if (input.id().equals(place.input())) {
                return input;
            }
        }
        throw new IllegalArgumentException("The table " + table.name() + " has no input " + place.input());
    }

    /** Whether the record names a schema and gives nothing, as happens when the registry no longer has that schema. */
    public boolean lacksSchema() {
        return changes.isEmpty()
                && closeRecords.isEmpty()
                && rejections.stream().anyMatch(rejection -> rejection.reason() == Reason.MALFORMED)
                && SchemaId.isNamedBy(record);
    }
}
