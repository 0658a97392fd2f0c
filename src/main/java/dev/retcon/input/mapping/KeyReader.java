package dev.retcon.input.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.config.secret.Hmac;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.text.Names;
import dev.retcon.engine.timeline.ends.KeyScope;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds an event's key, spelled as rows write it. */
public final class KeyReader {
    /** What a spreadsheet makes of a long number. */
    private static final Pattern WITH_EXPONENT = Pattern.compile("-?\\d(?:[.,](\\d+))?[eE]\\+(\\d\\d)");

    /** Spreadsheets write shorter whole numbers out, so 1e+05 is exact. */
    private static final int FIRST_ROUNDED_EXPONENT = 11;

    private final List<Part> parts = new ArrayList<>();
    private final ColumnValues values;
    private final boolean takesBareKey;
    private final Input input;

    private record Part(
            String column, List<SourceField> sources, Cleaner cleaner, ColumnType type, boolean shortSalesforceId) {
        Part from(List<SourceField> others) {
            return new Part(column, others, cleaner, type, shortSalesforceId);
        }

        SourceField source() {
            return sources.get(0);
        }
    }

    KeyReader(Table table, Input input, ColumnValues values) {
        this.values = values;
        this.input = input;
        for (String column : table.key()) {
            parts.add(new Part(
                    column,
                    input.field(column).from().stream().map(SourceField::new).toList(),
                    new Cleaner(table, input, column),
                    table.columns().getOrDefault(column, ColumnType.STRING),
                    SalesforceIds.mayBeShort(table, input, column)));
        }
        takesBareKey = parts.stream().filter(part -> part.source().isInEvent()).count() == 1;
    }

    Key read(Event event, RecordParts record) {
        List<Literal> key = new ArrayList<>(parts.size());
        long bytes = 0;
        for (int i = 0; i < parts.size(); i++) {
            Literal value = value(parts.get(i), event, record);
            key.add(value);
            bytes += value.json().length;
        }
        if (bytes > Limits.KEY_BYTES) {
            checkSize(key);
        }
        return Key.of(key);
    }

    /**
     * Reads the values of a key that a user typed, one for each key column.
     *
     * @throws Refusal if one does not fit its column
     */
    public static Key parse(List<String> texts, Table table) {
        return parser(table).apply(texts);
    }

    /** The same for many keys, with one look at the secret. For one thread. */
    public static Function<List<String>, Key> parser(Table table) {
        Map<String, Cleaner> cleaners = new HashMap<>();
        return texts -> parse(texts, table, cleaners);
    }

    private static Key parse(List<String> texts, Table table, Map<String, Cleaner> cleaners) {
        ColumnValues values = new ColumnValues(Times.DEFAULT, false);
        List<Literal> key = new ArrayList<>();
        for (String column : table.key()) {
            String text = texts.get(key.size());
            ColumnType type = table.columns().getOrDefault(column, ColumnType.STRING);
            Literal value;
            try {
                value = values.convert(cleaned(text, table, column, cleaners), type, column);
            } catch (BadRecord doesNotFit) {
                value = null;
            }
            if (value == null) {
                throw new Refusal("'" + text + "' does not fit " + column + ", which is a " + type
                        + ". Write it as the rows do.");
            }
            boolean mayBeShort =
                    table.inputs().stream().anyMatch(input -> SalesforceIds.mayBeShort(table, input, column));
            key.add(mayBeShort ? SalesforceIds.lengthen(value) : value);
        }
        return Key.of(key);
    }

    /**
     * A typed value is cleaned as a record's would be, unless it is a hash already, or {@code map} gives it, or the
     * inputs clean it in several ways, so that it may be a key as it stands.
     */
    private static Node cleaned(String text, Table table, String column, Map<String, Cleaner> cleaners) {
        Input first = table.inputs().get(0);
        boolean agreed = table.inputs().stream()
                .allMatch(input ->
                        input.field(column).apply().equals(first.field(column).apply())
                                && input.meaning(column)
                                        .map()
                                        .equals(first.meaning(column).map())
                                && !input.meaning(column).map().containsValue(text));
        for (Input input : table.inputs()) {
            if (input.field(column).isHashed() ? !Hmac.looksLikeHash(text) : agreed) {
                return cleaners.computeIfAbsent(column, unused -> new Cleaner(table, input, column))
                        .clean(Leaf.ofText(text), column);
            }
        }
        return Leaf.ofText(text);
    }

    /**
     * The keys that a truncate ends: those that agree with the key columns which {@code fields} takes from its envelope or
     * its headers. A row or a Kafka key says nothing, since tools fill those with anything.
     */
    KeyScope scopeInEnvelope(Event truncate, RecordParts record) {
        Fields envelope = truncate.envelope().only(name -> Stream.of("before", "after", input.row())
                .noneMatch(row -> row != null && Names.alike(row, name)));
        Event bare = Event.of(Change.Kind.END, Fields.EMPTY, envelope);
        List<Integer> columns = new ArrayList<>();
        List<Literal> found = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            List<SourceField> outside = part.sources().stream()
                    .filter(source -> !source.isInKafkaKey()
                            && isUsable(Objects.requireNonNullElse(source.find(bare, record), Node.NULL)))
                    .toList();
            if (input.fields().containsKey(part.column()) && !outside.isEmpty()) {
                columns.add(i);
                found.add(value(part.from(outside), bare, record));
            }
        }
        return new KeyScope(columns, found);
    }

    /** The key into which a field says that another was merged. It holds the last key column. Null for no merge. */
    @Nullable
    Key survivorOf(Key key, SourceField field, Event event, RecordParts record) {
        Node found = field.find(event, record);
        if (found == null
                || found instanceof Node.Marker
                || Node.isBlank(record.nulls().read(found))) {
            return null;
        }
        Part id = parts.get(parts.size() - 1);
        List<Literal> values = new ArrayList<>(key.values());
        values.set(values.size() - 1, value(id.from(List.of(field)), event, record));
        checkSize(values);
        Key survivor = Key.of(values);
        return survivor.equals(key) ? null : survivor;
    }

    /** Null where the event lacks a part of the key, or has one that cannot be used. */
    @Nullable
    Key readIfWhole(Event event, RecordParts record) {
        try {
            return read(event, record);
        } catch (BadRecord unusable) {
            return null;
        }
    }

    private Literal value(Part part, Event event, RecordParts record) {
        SourceField source = part.source();
        Node found = null;
        for (int i = 0; i < part.sources().size() && found == null; i++) {
            found = find(part.sources().get(i), part.column(), event, record);
            source = found == null ? source : part.sources().get(i);
        }
        if (found instanceof Leaf leaf && isRounded(leaf)) {
            throw BadRecord.inField(
                    Reason.BAD_VALUE,
                    source.name(),
                    found,
                    "a long number that a spreadsheet has rounded, so several keys may have become one; export the"
                            + " file again, and open it only with this column as text");
        }
        Node cleaned = found != null && isUsable(found) ? part.cleaner().clean(found, source.name()) : Node.NULL;
        Literal value = isUsable(cleaned) ? values.convert(cleaned, part.type(), source.name()) : null;
        if (value == null) {
            String where = event.keyInRecordKey() ? " from the event or the record's Kafka key" : "";
            throw BadRecord.inField(
                    Reason.MISSING_KEY,
                    source.name(),
                    found,
                    "but key column " + BadRecord.show(part.column()) + " needs text or a number" + where
                            + "; if another field holds it, name that under fields");
        }
        return part.shortSalesforceId() ? SalesforceIds.lengthen(value) : value;
    }

    private @Nullable Node find(SourceField source, String column, Event event, RecordParts record) {
        Node found = null;
        if (event.keyInRecordKey() && source.isInEvent()) {
            found = source.path().find(event.row());
            found = Node.isBlank(found) ? inRecordKey(source, column, record) : found;
        }
        return found == null ? source.find(event, record) : record.nulls().read(found);
    }

    private static boolean isUsable(Node value) {
        return Node.scalar(value) != null && !Node.isBlank(value);
    }

    /** Whether it is what a spreadsheet makes of a long number. */
    public static boolean isRounded(Leaf leaf) {
        byte[] json = leaf.literal().json();
        if (json.length < 7 || json[json.length - 4] != '+') {
            return false;
        }
        Matcher number = WITH_EXPONENT.matcher(leaf.text());
        if (!number.matches()) {
            return false;
        }
        int exponent = Integer.parseInt(number.group(2));
        return number.group(1) == null
                ? exponent >= FIRST_ROUNDED_EXPONENT
                : number.group(1).length() < exponent;
    }

    private @Nullable Node inRecordKey(SourceField source, String column, RecordParts record) {
        Node key = record.key();
        if (key instanceof Fields fields) {
            Node found = source.path().find(fields);
            return found != null ? found : FieldPath.of(column).find(fields);
        }
        return takesBareKey ? key : null;
    }

    /** The limit is on the values themselves, without the quotes and escapes of JSON. */
    private void checkSize(List<Literal> key) {
        long bytes = 0;
        for (Literal value : key) {
            bytes += value.text().getBytes(UTF_8).length;
        }
        if (bytes > Limits.KEY_BYTES) {
            List<String> fields = parts.stream()
                    .map(part -> BadRecord.show(part.source().name()))
                    .toList();
            throw Limits.passed("the key in " + String.join(", ", fields) + " has " + bytes
                    + " bytes, which is more than 4 KiB; choose shorter columns under key");
        }
    }
}
