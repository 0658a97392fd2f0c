package dev.retcon.config.file;

import dev.retcon.config.Input;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a condition: one of an input's {@code *_when} settings, or a table's {@code keep_when}. */
final class ConditionSection {
    private ConditionSection() {}

    /**
     * Returns null if the setting is not given.
     *
     * @param nullValues the texts that stand for null beside {@code null} itself
     */
    static Input.@Nullable Condition read(Setting setting, List<String> nullValues) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        Set<String> negated = new HashSet<>();
        setting.entries("{field: value}, {field: [values]} or {field: {not: value}}")
                .forEach((field, given) -> {
                    values.put(field, valuesOf(given, nullValues));
                    if (given.isMap()) {
                        negated.add(field);
                    }
                });
        if (setting.isMap() && values.isEmpty()) {
            setting.fault("needs at least one field, or it would match every record.");
        }
        return values.isEmpty() ? null : new Input.Condition(Collections.unmodifiableMap(values), Set.copyOf(negated));
    }

    private static List<String> valuesOf(Setting given, List<String> nullValues) {
        Setting matches = given.isMap() ? new Section(given, Section.Kind.NEGATION).get("not") : given;
        List<Setting> items = matches.isList() ? matches.items() : List.of(matches);
        if (items.isEmpty() || (given.isMap() && given.entries("not: value").isEmpty())) {
            matches.fault("needs at least one value.");
        }
        return items.stream()
                .map(item -> Objects.requireNonNullElse(item.value(), "null"))
                .map(text -> nullValues.contains(text) ? "null" : text)
                .toList();
    }
}
