package dev.retcon.input.mapping;

import dev.retcon.config.ColumnType;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.rules.Match;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Epoch;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Numbers;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts a value to a column's declared type where it plainly fits. Nothing is rounded. */
final class ColumnValues {
    private static final Pattern WITH_COMMA = Pattern.compile("[-+]?[0-9][0-9.]*+,[0-9][0-9.,]*+");

    /** As Java, PostgreSQL, Python and Debezium spell what is no finite number. */
    private static final Pattern NOT_FINITE =
            Pattern.compile("(?i)[-+]?(?:nan|inf|infinity)|(?:positive|negative)_infinity");

    /** A decimal as Debezium sends it by default, with a scale of its own or without one. */
    private static final Pattern BASE64_DECIMAL =
            Pattern.compile("\"[A-Za-z0-9+/]{2,}+={0,2}\"|\\{\"scale\":-?\\d+,\"value\":\".*\"}");

    private final Times times;
    private final boolean fromDebezium;
    private final boolean datesCountDays;

    /** @param fromDebezium whether a value without a schema is in one of Debezium's encodings */
    ColumnValues(Times times, boolean fromDebezium) {
        this.times = times;
        this.fromDebezium = fromDebezium;
        this.datesCountDays = fromDebezium && !times.hasUnit();
    }

    static boolean spellsNull(Node node) {
        return node instanceof Leaf leaf && Match.spellsNull(leaf.literal());
    }

    /** Null where the value stands for null. */
    @Nullable
    Literal convert(Node node, ColumnType type, String field) {
        ColumnType.Kind kind = type.kind();
        if (node instanceof Node.Null || (!type.takesText() && spellsNull(node))) {
            return null;
        }
        Literal converted =
                switch (kind) {
                    case STRING -> text(node);
                    case LONG -> whole(node, field);
                    case DECIMAL -> decimal(node, type.digits(), field);
                    case BOOLEAN -> truth(node);
                    case DATE ->
                        date(datesCountDays ? times.dayOrColumnValue(node, field) : times.columnValue(node, field));
                    case TIMESTAMP ->
                        Epoch.spell(times.columnValue(node, field).toInstant()).literal();
                    case JSON -> CanonicalJson.of(node);
                };
        if (converted != null) {
            return converted;
        }
        boolean numeric = kind == ColumnType.Kind.LONG || kind == ColumnType.Kind.DECIMAL;
        if (numeric
                && node instanceof Leaf leaf
                && NOT_FINITE.matcher(leaf.text().strip()).matches()) {
            return null;
        }
        String remedy = numeric && fromDebezium && isBase64Decimal(node)
                ? "if it is a decimal in Base64, set decimal.handling.mode=string on the connector, or send schemas"
                : "mend the value, or the type under columns";
        throw BadRecord.inField(Reason.BAD_VALUE, field, node, "which does not fit the type " + type + "; " + remedy);
    }

    private static boolean isBase64Decimal(Node node) {
        return !(node instanceof Leaf leaf && Numbers.of(leaf) != null)
                && BASE64_DECIMAL.matcher(CanonicalJson.of(node).toString()).matches();
    }

    private static @Nullable Literal text(Node node) {
        Leaf leaf = Node.scalar(node);
        if (leaf == null) {
            return null;
        }
        return leaf.isText() ? leaf.literal() : Literal.ofText(leaf.text());
    }

    private static @Nullable Literal whole(Node node, String field) {
        Leaf number = number(node, field);
        return number == null || Numbers.toLong(number) == null ? null : number.literal();
    }

    private static @Nullable Literal decimal(Node node, ColumnType.@Nullable Digits digits, String field) {
        Leaf number = number(node, field);
        if (number == null || digits == null) {
            return number == null ? null : number.literal();
        }
        String plain = number.text();
        int point = plain.indexOf('.');
        int scale = point < 0 ? 0 : plain.length() - point - 1;
        int first = plain.charAt(0) == '-' ? 1 : 0;
        int wholeDigits = plain.charAt(first) == '0' ? 0 : (point < 0 ? plain.length() : point) - first;
        if (scale > digits.scale() || wholeDigits > digits.precision() - digits.scale()) {
            return null;
        }
        if (scale == digits.scale()) {
            return number.literal();
        }
        String padding = "0".repeat(digits.scale() - scale);
        return Literal.ofJson(point < 0 ? plain + '.' + padding : plain + padding);
    }

    private static @Nullable Leaf number(Node node, String field) {
        Leaf leaf = node instanceof Node.Counted counted ? counted.count() : Node.scalar(node);
        if (leaf == null) {
            return null;
        }
        Leaf number = Numbers.of(leaf);
        if (number == null && Numbers.isNumeric(leaf.text().strip())) {
            throw Numbers.tooLong(field, leaf.text().strip());
        }
        if (number == null && WITH_COMMA.matcher(leaf.text().strip()).matches()) {
            throw BadRecord.inField(
                    Reason.BAD_VALUE,
                    field,
                    node,
                    "and nothing settles whether a comma marks decimals or thousands; write numbers with a decimal"
                            + " point and no thousands separators");
        }
        return number;
    }

    private static @Nullable Literal truth(Node node) {
        Leaf leaf = Node.scalar(node);
        if (leaf != null && !leaf.isText() && !leaf.isNumber()) {
            return leaf.literal();
        }
        Boolean truth = leaf == null ? null : Match.truth(leaf.text());
        return truth == null ? null : (truth ? Leaf.TRUE : Leaf.FALSE).literal();
    }

    /** Many sources send a date as its midnight. Any other time of day would be lost, so it does not fit. */
    private @Nullable Literal date(ZonedDateTime time) {
        for (ZoneId zone : List.of(time.getZone(), times.zone())) {
            LocalDate day = LocalDate.ofInstant(time.toInstant(), zone);
            if (day.atStartOfDay(zone).toInstant().equals(time.toInstant()) && day.getYear() <= 9999) {
                return Epoch.spell(day).literal();
            }
        }
        return null;
    }
}
