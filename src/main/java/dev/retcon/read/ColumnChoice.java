package dev.retcon.read;

import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.text.Names;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.output.Cells;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Narrows a listing to some of its columns. The key and Retcon's own columns stay, since they say which row it is. */
public final class ColumnChoice {
    private ColumnChoice() {}

    /** The names that fit none of the columns, however loosely. */
    public static List<String> unknown(List<String> names, Collection<String> columns) {
        return names.stream()
                .filter(name -> columns.stream().noneMatch(column -> Names.alike(column, name)))
                .toList();
    }

    /** The values come in the order in which they are named. */
    public static Listing narrow(Listing listing, List<String> names) {
        Table table = listing.table();
        if (table != null && listing.view() == View.RESTATED) {
            List<Cells> lines = RestatedRows.about(names, table, listing.rows());
            return new Listing(listing.view(), table, listing.columns(), lines, List.of(), listing.notes());
        }
        Set<String> chosen = new LinkedHashSet<>(table == null ? List.of() : table.key());
        names.forEach(name -> chosen.add(Names.spelling(name, listing.columns())));
        if (table != null) {
            Validity validity = new Validity(table);
            listing.columns().stream()
                    .filter(column -> !validity.isValue(column) || column.equals(OwnColumn.TOO_LARGE))
                    .forEach(chosen::add);
        }
        Set<String> logged = new LinkedHashSet<>(chosen);
        logged.addAll(OwnColumn.LOG);
        logged.add(Cause.HEADER);
        return new Listing(
                listing.view(),
                table,
                List.copyOf(chosen),
                new MappedList<>(listing.rows(), row -> only(chosen, row)),
                new MappedList<>(listing.log(), row -> only(logged, row)),
                listing.notes());
    }

    private static Cells only(Set<String> columns, Cells row) {
        Map<String, Literal> values = new LinkedHashMap<>();
        columns.stream().filter(row.values()::containsKey).forEach(column -> values.put(column, row.get(column)));
        return new Cells(values);
    }
}
