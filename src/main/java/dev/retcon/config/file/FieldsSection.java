package dev.retcon.config.file;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.engine.text.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the {@code fields} of one input. */
final class FieldsSection {
    private final Map<String, Input.Field> sources = new LinkedHashMap<>();
    private final Map<String, Input.Meaning> meanings = new HashMap<>();

    FieldsSection(Setting setting, Columns columns) {
        setting.entries("a map of column: source field").forEach((name, source) -> {
            String column = columns.resolve(name, source);
            Section entry = source.isMap() ? new Section(source, Section.Kind.FIELD) : null;
            Input.Field field = field(column, source, entry);
            if (sources.put(column, field) != null) {
                source.fault("this column already has a source field.");
            }
            ColumnType type = columns.types().getOrDefault(column, ColumnType.STRING);
            if (field.isHashed() && !type.equals(ColumnType.STRING)) {
                source.fault("hmac gives text, but this column is a " + type + ". Make it string under columns.");
            }
            if (field.isHashed() && field.apply().contains(Input.Cleaning.SORT)) {
                source.fault("sort cannot be combined with hmac, which hashes a single value.");
            }
            Input.Meaning meaning = entry == null ? Input.Meaning.AS_SENT : meaning(entry);
            if (!meaning.equals(Input.Meaning.AS_SENT)) {
                meanings.put(column, meaning);
            }
        });
    }

    Map<String, Input.Field> sources() {
        return Collections.unmodifiableMap(sources);
    }

    Map<String, Input.Meaning> meanings() {
        return Map.copyOf(meanings);
    }

    /** Whether a hashed column reads this source field, however either names it. */
    boolean hashes(String source, @Nullable String row) {
        return sources.values().stream()
                .filter(Input.Field::isHashed)
                .flatMap(field -> field.from().stream())
                .anyMatch(name -> Names.alike(Input.nameInRow(name, row), Input.nameInRow(source, row)));
    }

    /** Of an input, or of one entry. */
    static List<String> nullValues(Section section) {
        List<String> spellings = new ArrayList<>();
        for (Setting item : section.get("null_values").items()) {
            if (!item.isGiven()) {
                item.fault("YAML reads null and NULL as nothing. Put each spelling in quotes.");
            }
            spellings.add(requireNonNullElse(item.value(), "null"));
        }
        return List.copyOf(spellings);
    }

    private static Input.Field field(String column, Setting source, @Nullable Section entry) {
        Setting from = entry == null ? source : entry.get("from");
        if (from.items().isEmpty() && (entry == null || from.isGiven())) {
            from.expected("the name of a source field");
        }
        List<String> names = new ArrayList<>();
        for (Setting item : from.items()) {
            if (!item.isGiven()) {
                item.expected("the name of a source field");
            }
            names.add(requireNonNullElse(item.text(), column));
        }
        List<Input.Cleaning> apply = entry == null
                ? List.of()
                : entry.get("apply").items().stream()
                        .map(step -> step.oneOf(Input.Cleaning.TRIM))
                        .toList();
        return new Input.Field(names.isEmpty() ? List.of(column) : List.copyOf(names), apply);
    }

    private static Input.Meaning meaning(Section entry) {
        Map<String, String> map = new HashMap<>();
        entry.get("map").entries("a map of old value: new value").forEach((old, replacement) -> {
            if (!replacement.isGiven()) {
                replacement.fault("needs a new value. List a value that means null under null_values.");
            }
            map.put(old, requireNonNullElse(replacement.value(), old));
        });
        return new Input.Meaning(
                Map.copyOf(map), nullValues(entry), entry.get("nulls").oneOf(Input.Nulls.class));
    }
}
