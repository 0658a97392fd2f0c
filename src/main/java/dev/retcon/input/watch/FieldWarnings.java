package dev.retcon.input.watch;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.text.JsonText;
import dev.retcon.engine.text.Spelling;
import dev.retcon.input.mapping.NameWatch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts into words the new fields of one input, and its settings that may read the wrong one of two fields. */
record FieldWarnings(Table table, Input input, SentFields sent) {
    private static final int MOST_SHOWN = 10;
    private static final String ENVELOPE = "$envelope.";

    List<String> all() {
        List<String> warnings = new ArrayList<>();
        Map<String, FieldUse> newcomers = sent.newcomers(table, input);
        newcomers.entrySet().stream()
                .limit(MOST_SHOWN)
                .forEach(field -> warnings.add(newcomer(field.getKey(), field.getValue())));
        if (newcomers.size() > MOST_SHOWN) {
            warnings.add(inTable() + input.id() + " has more new fields that feed no column: "
                    + listed(newcomers.keySet().stream().skip(MOST_SHOWN).toList()) + ".");
        }
        NameWatch.steering(input).forEach((name, setting) -> {
            if (sent.twins().contains(name) && !input.exclude().contains(ENVELOPE + name)) {
                warnings.add(twin(setting, name));
            }
        });
        return warnings;
    }

    static String listed(List<String> names) {
        return names.stream().limit(MOST_SHOWN).map(JsonText::quote).collect(Collectors.joining(", "))
                + (names.size() > MOST_SHOWN ? " and " + (names.size() - MOST_SHOWN) + " more" : "");
    }

    private String newcomer(String field, FieldUse use) {
        String finding = inTable() + input.id() + " has sent the new field " + JsonText.quote(field) + " since "
                + use.firstTime() + ", and it feeds no column. ";
        return finding
                + likelyColumn(field, use)
                        .map(column -> "The column " + JsonText.quote(column)
                                + " has had no value since. If its field was" + " renamed, " + setting(column, field)
                                + " and run `retcon rebuild JOB --write`. If not, add")
                        .orElse("Add")
                + " it to columns, or to the input's exclude.";
    }

    /** Of the columns that have had no value since a field came, the one whose field is named most like it. */
    private Optional<String> likelyColumn(String field, FieldUse use) {
        Map<String, String> silent = new LinkedHashMap<>();
        for (String column : table.columns().keySet()) {
            if (sent.lastValue(input, column)
                    .filter(last -> last.isBefore(use.first()))
                    .isPresent()) {
                SentFields.sourcesInRow(input, column).forEach(source -> silent.putIfAbsent(source, column));
            }
        }
        // A new name often is the old one with a word added or dropped, which is many edits away.
        List<String> nested = silent.keySet().stream()
                .filter(old -> holds(field, old) || holds(old, field))
                .toList();
        return silent.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(silent.get(Spelling.nearest(field, nested.isEmpty() ? silent.keySet() : nested)));
    }

    /** The old name stays in the list, since a rebuild reads the old records too. */
    private String setting(String column, String field) {
        String from = Stream.concat(Stream.of(field), input.field(column).from().stream())
                .map(JsonText::quote)
                .collect(Collectors.joining(", ", "from: [", "]"));
        return input.fields().containsKey(column)
                ? "give its entry under fields `" + from + "`"
                : "give the input `fields: {" + JsonText.quote(column) + ": {" + from + "}}`";
    }

    private String twin(String setting, String name) {
        return inTable() + setting + " of " + input.id() + " names " + JsonText.quote(name)
                + ", which is in both the row and its envelope. The row's is read. If you mean the other, write "
                + ENVELOPE + name + " there. If not, add that to the input's exclude.";
    }

    private String inTable() {
        return "In the table " + table.name() + ", ";
    }

    private static boolean holds(String name, String part) {
        return name.toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT));
    }
}
