package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.text.Names;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * By default, PostgreSQL logs only the primary key of an old row. Debezium fills each other column that cannot be null
 * with its default, or with its type's zero. A key that goes beyond the primary key would then name another row.
 */
final class Fillers {
    /** The zero of each type, with and without a schema. {@code AA==} is that of a decimal in Base64. */
    private static final Pattern ZERO = Pattern.compile("\"?(?:|0(?:\\.0+)?|false|AA==|\\[]|\\{}"
            + "|\\{\"scale\":0,\"value\":\"AA==\"}|0{8}(?:-0{4}){3}-0{12}"
            + "|1970-01-01|(?:1970-01-01T)?00:00:00(?:\\.0+)?Z?)\"?");

    private final boolean applies;
    private final List<String> keyFields;

    Fillers(Table table, Input input) {
        applies = input.format() == Input.Format.DEBEZIUM && table.key().size() > 1;
        keyFields = input.fieldsOf(table.key()).stream()
                .map(field -> field.replaceFirst("^(\\$envelope\\.)?(before|after)\\.", ""))
                .toList();
    }

    /**
     * @param hasKey whether a key could be read, if need be from the record's Kafka key
     * @throws BadRecord if a part of the deleted key may be a filler
     */
    void checkDelete(Event delete, BooleanSupplier hasKey) {
        String field = filledKeyField(delete.row(), delete.envelope(), hasKey);
        if (field != null) {
            throw BadRecord.inField(
                    Reason.MISSING_KEY,
                    field,
                    delete.row().get(field),
                    "which Debezium may have filled in, as PostgreSQL logs only the primary key of a deleted row; run"
                            + " ALTER TABLE ... REPLICA IDENTITY FULL, or keep key to the primary key");
        }
    }

    /** Whether a part of the key that a row had before an update may be a filler. */
    boolean fillKey(Fields before, Event update) {
        return filledKeyField(before, update.envelope(), () -> true) != null;
    }

    /**
     * The name of a key field that may hold a filler, or null. A real value outside the key shows that the whole old
     * row was logged, and then its zeros are real too.
     */
    private @Nullable String filledKeyField(Fields old, Fields envelope, BooleanSupplier hasKey) {
        if (!applies || !isFromPostgreSql(envelope)) {
            return null;
        }
        String filled = null;
        boolean hasOthers = false;
        for (int i = 0; i < old.size(); i++) {
            String name = old.name(i);
            if (keyFields.stream().noneMatch(field -> Names.alike(field, name))) {
                if (!isFiller(old, i)) {
                    return null;
                }
                hasOthers = true;
            } else if (Node.isBlank(old.value(i)) ? !hasKey.getAsBoolean() : isFiller(old, i)) {
                filled = name;
            }
        }
        return hasOthers ? filled : null;
    }

    private static boolean isFromPostgreSql(Fields envelope) {
        return envelope.get("source") instanceof Fields source
                && ("postgresql".equals(source.text("connector")) || source.get("lsn") != null);
    }

    private static boolean isFiller(Fields old, int index) {
        Node value = old.value(index);
        Node byDefault = old.defaults().get(old.name(index));
        return Node.isBlank(value)
                || ZERO.matcher(spelled(value)).matches()
                || (byDefault != null && spelled(byDefault).equals(spelled(value)));
    }

    private static String spelled(Node value) {
        return CanonicalJson.of(value instanceof Node.Counted counted ? counted.count() : value)
                .toString();
    }
}
