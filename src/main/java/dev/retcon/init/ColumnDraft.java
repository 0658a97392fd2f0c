package dev.retcon.init;

import dev.retcon.config.ColumnType;
import dev.retcon.config.OwnColumn;
import dev.retcon.engine.text.Names;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** One column of the proposed job file, and the field that feeds it in each input. */
final class ColumnDraft {
    private static final List<ColumnType.Kind> NARROWEST_FIRST = List.of(
            ColumnType.Kind.BOOLEAN,
            ColumnType.Kind.LONG,
            ColumnType.Kind.DECIMAL,
            ColumnType.Kind.DATE,
            ColumnType.Kind.TIMESTAMP,
            ColumnType.Kind.STRING,
            ColumnType.Kind.JSON);

    private static final Set<String> RETCONS_NAMES = Stream.concat(
                    OwnColumn.FIXED_NAMES.stream(),
                    Stream.of(OwnColumn.values()).map(OwnColumn::defaultName))
            .collect(Collectors.toSet());

    private final String firstField;
    private final Map<InputDraft, FieldSample> fields = new LinkedHashMap<>();

    ColumnDraft(String firstField) {
        this.firstField = firstField;
    }

    String name() {
        return RETCONS_NAMES.contains(firstField) ? "source_" + StringUtils.stripStart(firstField, "_") : firstField;
    }

    void feed(InputDraft input, FieldSample field) {
        fields.put(input, field);
    }

    /** Whether the field has this column's name, as a job file matches names, and its input does not feed it yet. */
    boolean takes(InputDraft input, FieldSample field) {
        return Names.alike(firstField, field.name()) && !fields.containsKey(input);
    }

    Optional<FieldSample> fieldOf(InputDraft input) {
        return Optional.ofNullable(fields.get(input));
    }

    /** Whether a schema or a value tells its type. */
    boolean isKnown() {
        return fields.values().stream().anyMatch(field -> field.hasValues() || field.declared() != null);
    }

    /** That of a schema, if every value fits it, and otherwise the narrowest that every value fits. */
    ColumnType type() {
        Set<ColumnType.Kind> fitting = EnumSet.allOf(ColumnType.Kind.class);
        fields.forEach((input, field) -> fitting.retainAll(input.fittingTypes(field)));
        ColumnType declared = fields.values().stream()
                .map(FieldSample::declared)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (declared != null && fitting.contains(declared.kind())) {
            // Only the schema's own values are sure to keep within its digits.
            return fields.size() == 1 ? declared : new ColumnType(declared.kind(), null);
        }
        if (!isKnown()) {
            return ColumnType.STRING;
        }
        if (fields.entrySet().stream().allMatch(fed -> isMeantAsText(fed.getKey(), fed.getValue()))) {
            fitting.removeAll(Set.of(ColumnType.Kind.BOOLEAN, ColumnType.Kind.LONG, ColumnType.Kind.DECIMAL));
        }
        return new ColumnType(
                NARROWEST_FIRST.stream().filter(fitting::contains).findFirst().orElseThrow(), null);
    }

    private static boolean isMeantAsText(InputDraft input, FieldSample field) {
        boolean label = field.has(NameHint.CODE)
                || field.has(NameHint.SOME_ID)
                || input.key().contains(field);
        return !field.hasValues() || (field.isOnlyText() && (label || !input.sendsOnlyText()));
    }
}
