package dev.retcon.init;

import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Salesforce's field history, which has a record for each change of one field, and so needs {@code pivot}. */
final class FieldHistory {
    static final String TIME = "CreatedDate";

    private static final String NAME = "Field";
    private static final String VALUE = "NewValue";

    static final String SETTING = "pivot: {name: " + NAME + ", value: " + VALUE + "} # each record sets one column";

    /** These belong to the entry in the history, and not to the record that has changed. */
    private static final Set<String> OWN_IDS = Set.of("Id", "CreatedById");

    private FieldHistory() {}

    static boolean hasFields(Collection<String> names) {
        return names.containsAll(List.of(NAME, VALUE, TIME));
    }

    /** The record's id and time, with the field that it sets. An entry such as {@code created} sets none. */
    static Fields row(Fields entry) {
        Map<String, Node> row = new LinkedHashMap<>();
        for (String name : entry.namesAsSent()) {
            if (name.equals(TIME) || (name.endsWith("Id") && !OWN_IDS.contains(name))) {
                row.put(name, Objects.requireNonNull(entry.get(name)));
            }
        }
        String changed = entry.text(NAME);
        Node value = entry.get(VALUE);
        if (changed != null && !(Node.isBlank(value) && Node.isBlank(entry.get("OldValue")))) {
            row.putIfAbsent(changed, value == null ? Node.NULL : value);
        }
        return Fields.of(row);
    }
}
