package dev.retcon.input.watch;

import dev.retcon.config.Input;
import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What any number of readers have seen of a table's inputs, and what in that looks like a slip in the job file. */
public record Observations(List<NameUse> names, List<SentFields> fields, List<SentColumns> columns) {
    public static final Observations NONE = new Observations(List.of(), List.of(), List.of());

    public Observations plus(Observations other) {
        return new Observations(both(names, other.names), both(fields, other.fields), both(columns, other.columns));
    }

    public Optional<SentFields> fieldsOf(Table table, Input input) {
        return SentFields.of(table, input, fields);
    }

    /**
     * @param unwatched what records have shown that no reader looked at under these settings. That takes a read, so it is
     *     asked for only where a name seems never to have come
     */
    public List<String> warnings(Table table, Supplier<Observations> unwatched) {
        List<String> warnings = new ArrayList<>(table.hashWarnings());
        for (Input input : table.inputs()) {
            fieldsOf(table, input).ifPresent(sent -> warnings.addAll(new FieldWarnings(table, input, sent).all()));
        }
        MissingNames missing = MissingNames.in(table, this);
        warnings.addAll((missing.isEmpty() ? missing : missing.without(unwatched.get())).warnings());
        warnings.addAll(SentColumns.warnings(table, columns));
        return warnings;
    }

    private static <T> List<T> both(List<T> one, List<T> other) {
        return Stream.concat(one.stream(), other.stream()).toList();
    }
}
