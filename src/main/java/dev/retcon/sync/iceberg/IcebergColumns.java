package dev.retcon.sync.iceberg;

import dev.retcon.config.ColumnType;
import dev.retcon.config.ColumnType.Kind;
import dev.retcon.config.OwnColumn;
import dev.retcon.sync.SyncMessages;
import dev.retcon.sync.SyncTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The columns that the job file wants, in Iceberg's types. */
final class IcebergColumns {
    private static final int MOST_DIGITS = 38;

    private final SyncTable wanted;
    private final List<Types.NestedField> fields = new ArrayList<>();

    IcebergColumns(SyncTable wanted) {
        this.wanted = wanted;
        List<String> identity = wanted.identity();
        wanted.columns()
                .forEach((name, type) -> fields.add(
                        identity.contains(name)
                                ? Types.NestedField.required(fields.size() + 1, name, typeOf(type))
                                : Types.NestedField.optional(fields.size() + 1, name, typeOf(type))));
    }

    /** Iceberg's decimal has a fixed scale and at most 38 digits. Any other could round or overflow, so it is text. */
    static boolean isDecimalAsText(ColumnType type) {
        return type.kind() == Kind.DECIMAL
                && (type.digits() == null || type.digits().precision() > MOST_DIGITS);
    }

    /** They include {@code _too_large}, which a table gets only once a row needs it. */
    List<Types.NestedField> fields() {
        return fields;
    }

    /** The schema of a new table. */
    Schema schema() {
        return new Schema(fields.stream().filter(field -> !isTooLarge(field)).toList());
    }

    /** The names and types of the identity. A table stores this text, so that an edit of the key is noticed. */
    String key() {
        return fields.stream()
                .filter(Types.NestedField::isRequired)
                .map(field -> field.name() + " " + field.type())
                .collect(Collectors.joining(", "));
    }

    /** Manifests get the bounds of the key and of Retcon's times, but of no other value. */
    Map<String, String> metricsProperties() {
        Map<String, String> properties = new HashMap<>(Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "counts"));
        List<String> bounded = new ArrayList<>(wanted.identity());
        wanted.own(OwnColumn.VALID_TO).ifPresent(bounded::add);
        wanted.own(OwnColumn.IS_CURRENT).ifPresent(bounded::add);
        if (wanted.isAudit()) {
            bounded.add(wanted.knownTo());
        }
        bounded.forEach(name -> properties.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + name, "full"));
        return properties;
    }

    /** Whether a table has the wanted columns already. */
    boolean match(Schema schema) {
        return missing(schema, false).isEmpty() && outdated(schema).isEmpty();
    }

    /** The columns that are retyped or no longer declared. An audit table keeps the latter, since it cannot get them again. */
    List<String> outdated(Schema schema) {
        Map<String, Type> types =
                fields.stream().collect(Collectors.toMap(Types.NestedField::name, Types.NestedField::type));
        return schema.columns().stream()
                .filter(column -> types.containsKey(column.name())
                        ? !column.type().equals(types.get(column.name()))
                        : !wanted.isAudit())
                .map(Types.NestedField::name)
                .toList();
    }

    /** Makes a table's columns the wanted ones, and returns whether that took a change. A retyped column starts empty. */
    boolean applyTo(Transaction transaction, boolean needsTooLarge, String label, Consumer<String> notices) {
        Schema before = transaction.table().schema();
        for (String column : outdated(before)) {
            UpdateSchema update = transaction.updateSchema();
            if (wanted.isAudit()) {
                String aside = SyncTable.nameAside(column, name -> before.findField(name) != null);
                update.renameColumn(column, aside).commit();
                notices.accept(SyncMessages.setAside(label, column, aside));
            } else {
                update.deleteColumn(column).commit();
            }
        }
        List<Types.NestedField> missing = missing(transaction.table().schema(), needsTooLarge);
        if (!missing.isEmpty()) {
            UpdateSchema update = transaction.updateSchema();
            for (Types.NestedField field : missing) {
                update.addColumn(null, field.name(), field.type());
                notices.accept(SyncMessages.newColumn(label, field.name()));
            }
            update.commit();
        }
        return !transaction.table().schema().sameSchema(before);
    }

    private List<Types.NestedField> missing(Schema schema, boolean needsTooLarge) {
        return fields.stream()
                .filter(field -> schema.findField(field.name()) == null && (needsTooLarge || !isTooLarge(field)))
                .toList();
    }

    private static boolean isTooLarge(Types.NestedField field) {
        return field.name().equals(OwnColumn.TOO_LARGE);
    }

    private static Type typeOf(ColumnType type) {
        return switch (type.kind()) {
            case STRING, JSON -> Types.StringType.get();
            case LONG -> Types.LongType.get();
            case DECIMAL ->
                type.digits() == null || isDecimalAsText(type)
                        ? Types.StringType.get()
                        : Types.DecimalType.of(
                                type.digits().precision(), type.digits().scale());
            case BOOLEAN -> Types.BooleanType.get();
            case DATE -> Types.DateType.get();
            case TIMESTAMP -> Types.TimestampType.withZone();
        };
    }
}
