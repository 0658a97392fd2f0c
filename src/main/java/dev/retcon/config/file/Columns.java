package dev.retcon.config.file;

import dev.retcon.config.ColumnType;
import dev.retcon.config.OwnColumn;
import dev.retcon.engine.text.Spelling;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The columns of one table, its user's and Retcon's own. No two may share a name. */
final class Columns {
    private static final String TYPES =
            "a type: string, long, decimal, decimal(p,s) with s at most p, boolean, date, timestamp or json";

    private final Map<OwnColumn, String> ownNames = new EnumMap<>(OwnColumn.class);
    private final Map<String, ColumnType> types = new LinkedHashMap<>();
    private final List<String> key;

    Columns(Section table, boolean lineage) {
        readOwnNames(table.get("names"), lineage, added(table.get("add_columns")));
        Setting keySetting = table.require("key", "the column or columns that identify a row");
        key = keySetting.names();
        if (keySetting.isList() && keySetting.items().isEmpty()) {
            keySetting.fault("needs at least one column.");
        }
        key.forEach(name -> checkFree(name, keySetting));
        readTypes(table.get("columns"), keySetting);
    }

    List<String> key() {
        return key;
    }

    Map<String, ColumnType> types() {
        return Collections.unmodifiableMap(types);
    }

    Map<OwnColumn, String> ownNames() {
        return Collections.unmodifiableMap(ownNames);
    }

    /** The column that another setting refers to, spelled as it is declared. */
    String resolve(String name, Setting where) {
        if (types.isEmpty()) {
            checkFree(name, where);
            return name;
        }
        String nearest = types.containsKey(name) ? name : Spelling.nearest(name, types.keySet());
        if (!nearest.equalsIgnoreCase(name)) {
            where.fault(name + " is not among the table's columns. The nearest is " + nearest + ".");
            return name;
        }
        return nearest;
    }

    private void readTypes(Setting setting, Setting keySetting) {
        Map<String, Setting> declared = setting.entries("a map of column: type");
        if (declared.isEmpty()) {
            if (setting.isMap()) {
                setting.fault("is empty. Leave it out to keep every field that arrives.");
            }
            return;
        }
        for (String name : key) {
            if (!declared.containsKey(name)) {
                types.put(name, ColumnType.STRING);
                String nearest = Spelling.nearest(name, declared.keySet());
                if (nearest.equalsIgnoreCase(name) && !key.contains(nearest)) {
                    keySetting.fault(name + " is spelled " + nearest + " in columns. Use one spelling.");
                }
            }
        }
        declared.forEach((name, column) -> {
            if (!column.isGiven()) {
                column.expected(TYPES);
            }
            ColumnType type = Objects.requireNonNullElse(column.as(TYPES, Values::columnType), ColumnType.STRING);
            if (!key.contains(name)) {
                checkFree(name, column);
            } else if (type.kind() == ColumnType.Kind.JSON) {
                column.fault("a key column cannot be json. Use string, or put the parts of the key in columns.");
            }
            types.put(name, type);
        });
    }

    private static Set<OwnColumn> added(Setting setting) {
        Map<String, OwnColumn> optional = new LinkedHashMap<>();
        OwnColumn.OPTIONAL.forEach(column -> optional.put(column.defaultName(), column));
        Set<OwnColumn> added = EnumSet.noneOf(OwnColumn.class);
        for (String name : setting.names()) {
            if (optional.containsKey(name)) {
                added.add(optional.get(name));
            } else {
                setting.fault(name + " is not among " + String.join(", ", optional.keySet())
                        + ". To call one of these something else, use names.");
            }
        }
        return added;
    }

    private void readOwnNames(Setting setting, boolean lineage, Set<OwnColumn> added) {
        Map<String, OwnColumn> byDefaultName = new LinkedHashMap<>();
        for (OwnColumn column : OwnColumn.values()) {
            byDefaultName.put(column.defaultName(), column);
            boolean ofLineage = column == OwnColumn.SOURCE || column == OwnColumn.LOADED_AT;
            if (OwnColumn.OPTIONAL.contains(column) ? added.contains(column) : lineage || !ofLineage) {
                ownNames.put(column, column.defaultName());
            }
        }
        setting.entries("a map such as valid_from: START_DATE").forEach((name, renamed) -> {
            OwnColumn column = byDefaultName.get(name);
            if (column == null) {
                renamed.fault("is not a column of Retcon's that can be renamed. The nearest is "
                        + Spelling.nearest(name, byDefaultName.keySet()) + ".");
            } else {
                rename(column, renamed);
            }
        });
        Set<String> taken = new HashSet<>(OwnColumn.FIXED_NAMES);
        for (String name : ownNames.values()) {
            if (!taken.add(name)) {
                setting.fault("two of Retcon's columns would both be called " + name + ".");
            }
        }
    }

    private void rename(OwnColumn column, Setting renamed) {
        if (!renamed.isGiven() && column == OwnColumn.VALID_FROM) {
            renamed.fault("cannot be left out: it tells the versions of a key apart.");
        } else if (!renamed.isGiven()) {
            ownNames.remove(column);
        } else if (!ownNames.containsKey(column)) {
            renamed.fault(
                    OwnColumn.OPTIONAL.contains(column)
                            ? "is only written if add_columns lists it."
                            : "is only written with lineage: true.");
        } else {
            ownNames.put(column, Objects.requireNonNullElse(renamed.text(), column.defaultName()));
        }
    }

    private void checkFree(String name, Setting where) {
        if (ownNames.containsValue(name) || OwnColumn.FIXED_NAMES.contains(name)) {
            where.fault(name + " is one of Retcon's own columns. Call yours something else with fields"
                    + (ownNames.containsValue(name) ? ", or rename Retcon's with names." : "."));
        }
    }
}
