package dev.retcon.input.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.text.ByName;
import dev.retcon.engine.text.Names;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns an event's fields into edits of the table's columns, by {@code columns}, {@code fields}, {@code include} and
 * {@code exclude}.
 */
final class PatchReader {
    private final ColumnValues values;
    private final boolean nullsClear;
    /** Whether only the named columns are kept. Otherwise every other field becomes a column too. */
    private final boolean declared;

    private final boolean limited;
    private final @Nullable PivotedRow pivot;

    /** The columns that {@code columns} or {@code fields} name, without the key's, in the order of their names. */
    private final List<Column> named = new ArrayList<>();

    private final ColumnIndex index;
    private final List<FieldPath> excluded;

    /** The fields that do not become columns under their own name. */
    private final List<FieldPath> consumed;

    private final ByName<Claim> claimOfName;

    /** Why a field cannot become the column of its own name. */
    private enum Claim {
        NONE,
        /** The column is fed from another field, so this one is dropped. */
        OTHER_FIELD,
        RETCON
    }

    /**
     * @param nulls null where the input decides
     * @param mapped whether {@code fields} names its source, which may then be in the envelope
     * @param beatsExclude whether that source is excluded or lies in an excluded object: it is asked for all the same
     * @param exact whether another column has nearly its name, so that only the very name can feed it
     */
    private record Column(
            String name,
            List<SourceField> sources,
            Cleaner cleaner,
            @Nullable ColumnType type,
            Input.@Nullable Nulls nulls,
            boolean mapped,
            boolean beatsExclude,
            boolean exact,
            boolean shortSalesforceId) {}

    /** @param included the whole row without what {@code exclude} names */
    private record Rows(Event event, boolean isFull, Fields whole, Fields included) {}

    PatchReader(Table table, Input input, ColumnValues values) {
        this.values = values;
        limited = input.include() != null;
        pivot = input.pivot() == null ? null : new PivotedRow(input.pivot());
        nullsClear = input.nulls() == Input.Nulls.CLEAR;
        declared = !table.columns().isEmpty() || input.include() != null || hashesEveryValue(input);
        Collection<String> columns = table.columns().isEmpty()
                ? requireNonNullElse(input.include(), input.fields().keySet())
                : table.columns().keySet();
        for (String name : columns) {
            if (!table.key().contains(name) && input.feeds(name)) {
                List<String> from = input.field(name).from();
                boolean mapped = input.fields().containsKey(name);
                named.add(new Column(
                        name,
                        from.stream().map(SourceField::new).toList(),
                        new Cleaner(table, input, name),
                        table.columns().get(name),
                        input.meaning(name).nulls(),
                        mapped,
                        mapped
                                && input.exclude().stream()
                                        .anyMatch(parent -> from.stream().anyMatch(source -> covers(parent, source))),
                        !mapped
                                && columns.stream()
                                                .filter(other -> Names.alike(other, name)
                                                        && !input.fields().containsKey(other))
                                                .count()
                                        > 1,
                        SalesforceIds.mayBeShort(table, input, name)));
            }
        }
        named.sort(Comparator.comparing(Column::name, Members.NAME_ORDER));
        index = indexOf(named);
        excluded = paths(input.exclude());
        consumed = paths(consumedNames(table, input));
        Map<String, Claim> claims = new HashMap<>();
        OwnColumn.FIXED_NAMES.forEach(name -> claims.put(name, Claim.RETCON));
        table.names().values().forEach(name -> claims.put(name, Claim.RETCON));
        input.fields().keySet().forEach(name -> claims.put(name, Claim.OTHER_FIELD));
        claimOfName = new ByName<>(name -> claims.getOrDefault(name, Claim.NONE));
    }

    /**
     * Whether the input hashes HubSpot's {@code propertyValue}. The row has that value too, under the property's name.
     * So only named columns are kept, or it would be stored in clear.
     */
    private static boolean hashesEveryValue(Input input) {
        return input.format() == Input.Format.HUBSPOT
                && input.fields().values().stream()
                        .filter(Input.Field::isHashed)
                        .flatMap(field -> field.from().stream())
                        .anyMatch(source -> Names.alike(Input.nameInRow(source, null), "propertyValue"));
    }

    private static ColumnIndex indexOf(List<Column> columns) {
        Map<Integer, String> ownFields = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            SourceField source = columns.get(i).sources().get(0);
            if (!columns.get(i).mapped() && source.isInEvent() && !source.path().isDotted()) {
                ownFields.put(i, source.name());
            }
        }
        return new ColumnIndex(columns.size(), ownFields);
    }

    private static boolean covers(String parent, String source) {
        return (source + '.').regionMatches(true, 0, parent + '.', 0, parent.length() + 1);
    }

    private static Set<String> consumedNames(Table table, Input input) {
        Set<String> names = new LinkedHashSet<>(input.exclude());
        table.key().forEach(column -> names.add(input.fieldOf(column)));
        input.fields().values().forEach(field -> names.addAll(field.from()));
        // However a hashed field is named, its clear value must not become a column beside the hash.
        input.fields().values().stream()
                .filter(Input.Field::isHashed)
                .flatMap(field -> field.from().stream())
                .forEach(source -> names.add(Input.nameInRow(source, input.row())));
        input.sequence().forEach(field -> names.add(field.name()));
        Stream.of(input.time(), input.until(), input.mergedInto())
                .filter(Objects::nonNull)
                .forEach(names::add);
        Stream.of(input.deleteWhen(), input.restoreWhen(), input.eraseWhen(), input.truncateWhen())
                .filter(Objects::nonNull)
                .forEach(condition -> names.addAll(condition.values().keySet()));
        return names;
    }

    private static List<FieldPath> paths(Collection<String> names) {
        return names.stream()
                .map(SourceField::new)
                .filter(SourceField::isInEvent)
                .map(SourceField::path)
                .toList();
    }

    Patch read(Event event, Change.Kind kind, RecordParts record) {
        Fields row = pivot == null ? event.row() : pivot.of(event, kind, record);
        PatchBuilder edits = new PatchBuilder(row.size(), nullsClear && kind != Change.Kind.FULL);
        Fields included = named.isEmpty() || excluded.isEmpty() ? row : row.with(without(row, excluded, false));
        Rows rows = new Rows(event, kind == Change.Kind.FULL, row, included);
        int next = 0;
        if (!declared) {
            // Both lists are in the order of their names, so merging them keeps the patch sorted.
            @Nullable Node[] others = without(row, consumed, true);
            for (int i = 0; i < others.length; i++) {
                Node value = others[i];
                String name = row.name(i);
                if (value != null && isFree(name)) {
                    while (next < named.size()
                            && Members.NAME_ORDER.compare(named.get(next).name(), name) < 0) {
                        add(named.get(next++), ColumnIndex.SEARCH, rows, record, edits);
                    }
                    edits.add(name, record.nulls().read(value));
                }
            }
        }
        if (next < named.size()) {
            BitSet fed = index.columnsOf(included);
            for (int i = fed.nextSetBit(next); i >= 0; i = fed.nextSetBit(i + 1)) {
                add(named.get(i), index.fieldOf(i), rows, record, edits);
            }
        }
        return limited && kind == Change.Kind.FULL ? clearingTheRest(edits.patch()) : edits.patch();
    }

    /** Whether the input has {@code include}, so that its full rows say nothing of the other columns. */
    boolean isLimited() {
        return limited;
    }

    private Patch clearingTheRest(Patch given) {
        String[] names = named.stream().map(Column::name).toArray(String[]::new);
        Edit[] edits = new Edit[names.length];
        Arrays.setAll(edits, i -> requireNonNullElse(given.get(names[i]), Edit.CLEAR));
        return new Patch(names, edits);
    }

    private static @Nullable Node[] without(Fields row, List<FieldPath> paths, boolean dropEmptied) {
        @Nullable Node[] remaining = row.values();
        for (int i = 0; i < paths.size(); i++) {
            paths.get(i).remove(row, remaining, dropEmptied);
        }
        return remaining;
    }

    private boolean isFree(String name) {
        Claim claim = claimOfName.get(name);
        if (claim == Claim.RETCON) {
            throw new BadRecord(
                    Reason.RESERVED_NAME,
                    "field " + BadRecord.show(name) + " has the name of one of Retcon's own columns; rename it under"
                            + " fields, drop it under exclude, or rename Retcon's column under names");
        }
        return claim == Claim.NONE;
    }

    /** Adds one column's edit. {@code field} is the index of its field in the row, or {@link ColumnIndex#SEARCH}. */
    private void add(Column column, int field, Rows rows, RecordParts record, PatchBuilder edits) {
        Node value = field == ColumnIndex.SEARCH || column.exact()
                ? search(column, rows, record)
                : typed(column, column.sources().get(0), rows.included().value(field), record);
        if (rows.isFull() && column.nulls() == Input.Nulls.IGNORE && (value == null || value instanceof Node.Null)) {
            edits.put(column.name(), Edit.KEEP);
        } else if (value != null && column.nulls() != null && !rows.isFull()) {
            edits.add(column.name(), value, column.nulls() == Input.Nulls.CLEAR);
        } else if (value != null) {
            edits.add(column.name(), value);
        }
    }

    /** Null if the event has none of the column's source fields. */
    private @Nullable Node search(Column column, Rows rows, RecordParts record) {
        Fields row = column.beatsExclude() ? rows.whole() : rows.included();
        Fields envelope = column.mapped() && pivot == null ? rows.event().envelope() : Fields.EMPTY;
        for (SourceField source : column.sources()) {
            Node found = column.exact() ? row.get(column.name()) : source.find(row, envelope, record);
            if (found == null && pivot != null && column.mapped()) {
                found = pivot.beside(source, rows.event(), record);
            }
            if (found != null) {
                return typed(column, source, found, record);
            }
        }
        return null;
    }

    /** Cleaned, and in the column's type. */
    private Node typed(Column column, SourceField source, Node sent, RecordParts record) {
        Node found = column.cleaner().clean(record.nulls().read(sent), source.name());
        ColumnType type = column.type();
        if (type != null && !(found instanceof Node.Marker)) {
            Literal value = values.convert(found, type, source.name());
            if (value == null) {
                return Node.NULL;
            }
            return new Leaf(column.shortSalesforceId() ? SalesforceIds.lengthen(value) : value);
        }
        if (type != null && found instanceof Node.Marker marker && marker.edit() instanceof Edit.TextDiff) {
            checkHoldsText(type, source);
        }
        return found;
    }

    private static void checkHoldsText(ColumnType type, SourceField source) {
        if (!type.takesText()) {
            throw new BadRecord(
                    Reason.BAD_VALUE,
                    "field " + BadRecord.show(source.name()) + " is the diff of a long text, which does not fit the"
                            + " type " + type + "; make it string under columns");
        }
    }
}
