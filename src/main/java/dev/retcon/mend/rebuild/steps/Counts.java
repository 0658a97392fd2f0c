package dev.retcon.mend.rebuild.steps;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the steps have counted of each {@link Tally}, and what follows from that. */
public record Counts(Map<String, ?> sums) {
    /** Refuses a rebuild that has lost records' schemas, or under which an erase or an undo could miss its key. */
    public void requireSound(Table table, Scope scope, Losses losses) {
        requireSchemas(table, losses);
        requireErasesHit(table, scope);
    }

    /**
     * The state holds nothing of an erased record, so it cannot tell which key that record had. If other records get other
     * keys now, the erased ones may too.
     */
    private void requireErasesHit(Table table, Scope scope) {
        boolean rekeyed = of(Tally.OTHER_KEY, table) > 0 || of(Tally.SAME_KEY, table) == 0;
        boolean ordersByKey = of(Tally.ERASED_KEYS, table) > 0
                || scope.undos().stream()
                        .anyMatch(undo -> undo.onlyKey() != null && undo.concerns(table.name(), table.rules()));
        long returning = of(Tally.RETURNING, table);
        if (rekeyed && ordersByKey && returning > 0) {
            throw new Refusal("Under this job file, records of the table " + table.name()
                    + " get other keys, so an erase or an"
                    + " undo could miss its key. Changes that were read before, are not in the table, and would come back: "
                    + returning + ". Undo the edit. Or give those orders again with the new keys, and then rebuild.");
        }
    }

    private void requireSchemas(Table table, Losses losses) {
        long records = of(Tally.LOST_SCHEMAS, table);
        if (records > 0) {
            losses.note(
                    "Records of the table " + table.name() + " that the job has read can no longer be decoded, as the"
                            + " registry does not give their schemas: " + records + ".",
                    " Check that schema_registry names the registry that they were written with.",
                    " Their changes are then kept from the state. Without state, their versions leave the outputs.");
        }
    }

    public String summary(Table table) {
        long dropped = of(Tally.DROPPED, table);
        return String.format(
                Locale.ROOT,
                "Table %s: records read again: %,d. Changes kept from state, since their records are gone: %,d%s."
                        + " Rejections: %,d new, %,d as before.",
                table.name(),
                of(Tally.RECORDS, table),
                of(Tally.KEPT, table),
                dropped == 0
                        ? ""
                        : String.format(
                                Locale.ROOT, " (values that they lose for good with removed columns: %,d)", dropped),
                of(Tally.NEW_REJECTIONS, table),
                of(Tally.OLD_REJECTIONS, table));
    }

    public String progress(List<Table> tables) {
        return String.format(
                Locale.ROOT,
                "So far: %,d keys read from the state, %,d records held against it, %,d keys derived again.",
                sum(Tally.STORED_KEYS, tables),
                sum(Tally.RECORDS, tables),
                sum(Tally.KEYS, tables));
    }

    private long sum(Tally tally, List<Table> tables) {
        return tables.stream().mapToLong(table -> of(tally, table)).sum();
    }

    private long of(Tally tally, Table table) {
        return tally.in(sums, table.name());
    }
}
