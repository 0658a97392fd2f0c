package dev.retcon.input.watch;

import dev.retcon.config.Input;
import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.engine.text.JsonText;
import dev.retcon.engine.text.Spelling;
import dev.retcon.input.mapping.NameWatch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the job file relies on, and no record has had. It may be a slip, which would cost values, versions or deletes in
 * silence. It may also just be rare, so it is worth a warning and no more.
 *
 * @param names those in settings
 * @param columns declared ones that would be fed from fields of their own names
 * @param unused the fields that may have been meant for those columns
 */
record MissingNames(Table table, List<NameUse> names, List<String> columns, Set<String> unused) {
    static MissingNames in(Table table, Observations seen) {
        Map<List<String>, NameUse> awaited = new LinkedHashMap<>();
        seen.names().stream()
                .filter(use -> !use.seen() && NameWatch.awaits(table, use))
                .sorted(Comparator.comparing(NameUse::setting).thenComparing(NameUse::name))
                .forEach(use -> awaited.putIfAbsent(List.of(use.setting(), use.name()), use));
        Set<String> unused = new TreeSet<>();
        List<Input> unheard = new ArrayList<>();
        for (Input input : table.inputs()) {
            seen.fieldsOf(table, input)
                    .ifPresentOrElse(
                            sent -> unused.addAll(sent.unused(table, input).keySet()), () -> unheard.add(input));
        }
        List<String> columns = table.columns().keySet().stream()
                .filter(column -> !table.key().contains(column))
                .filter(column -> table.inputs().stream()
                        .noneMatch(input -> input.fields().containsKey(column)))
                .filter(column -> table.inputs().stream().anyMatch(input -> expects(input, column)))
                .filter(column -> unheard.stream().noneMatch(input -> expects(input, column)))
                .toList();
        return new MissingNames(table, List.copyOf(awaited.values()), columns, unused).without(seen);
    }

    boolean isEmpty() {
        return names.isEmpty() && columns.isEmpty();
    }

    MissingNames without(Observations seen) {
        List<SentFields> sent = table.inputs().stream()
                .flatMap(input -> seen.fieldsOf(table, input).stream())
                .toList();
        Predicate<String> isInNoRow = name -> sent.stream().noneMatch(fields -> fields.has(name));
        return new MissingNames(
                table,
                names.stream()
                        .filter(use -> !seen.names().contains(new NameUse(use.setting(), use.name(), true, null)))
                        .filter(use -> NameWatch.namesColumns(use.setting()) || isInNoRow.test(use.name()))
                        .toList(),
                columns.stream().filter(isInNoRow).toList(),
                unused);
    }

    /** Columns for which no field suggests itself share one warning, since a young table can have dozens. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (NameUse use : names) {
            warnings.add(use.setting() + " of the table " + table.name() + " names " + JsonText.quote(use.name())
                    + ", which was not found in any record." + suggestion(use.nearest()));
        }
        List<String> others = new ArrayList<>();
        for (String column : columns) {
            String nearest = unused.isEmpty() ? null : Spelling.nearest(column, unused);
            if (nearest != null && Spelling.isClose(column, nearest)) {
                warnings.add(unfed(List.of(column)) + suggestion(nearest) + " If that is meant, name it under fields.");
            } else {
                others.add(column);
            }
        }
        if (!others.isEmpty()) {
            warnings.add(unfed(others));
        }
        return warnings;
    }

    private String unfed(List<String> unfed) {
        return "In the table " + table.name() + ", no record has fed the column" + (unfed.size() > 1 ? "s " : " ")
                + FieldWarnings.listed(unfed) + ".";
    }

    private static String suggestion(@Nullable String nearest) {
        return nearest == null ? "" : " The nearest name is " + JsonText.quote(nearest) + ".";
    }

    private static boolean expects(Input input, String column) {
        return input.feeds(column)
                && input.exclude().stream().noneMatch(excluded -> NamedFields.covers(excluded, column));
    }
}
