package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.config.secret.Hmac;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Numbers;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code apply}, {@code map} and {@code null_values} do to the values of one column, for one thread. */
final class Cleaner {
    /** As Salesforce and HubSpot join the choices of a multi-select field. */
    private static final String SET_SEPARATOR = ";";

    /** Numbers come first, by size, and all else by its spelling. */
    private static final Comparator<Node> SET_ORDER = Comparator.comparing(
                    (Node member) ->
                            member instanceof Leaf leaf && leaf.isNumber() ? new BigDecimal(leaf.text()) : null,
                    Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(member -> CanonicalJson.of(member).text(), Members.NAME_ORDER)
            .thenComparing(member -> CanonicalJson.of(member).toString());

    private final boolean active;
    private final List<Input.Cleaning> steps;
    private final boolean sorts;
    private final Map<String, String> map;
    private final @Nullable Hmac hmac;
    private final NullValues nulls;
    private final boolean shortSalesforceId;

    Cleaner(Table table, Input input, String column) {
        Input.Field field = input.field(column);
        active = input.cleans(column);
        steps = field.apply().stream()
                .filter(step -> step != Input.Cleaning.SORT)
                .toList();
        sorts = steps.size() < field.apply().size();
        map = input.meaning(column).map();
        hmac = field.isHashed() ? new Hmac(Objects.requireNonNull(input.hmacKey())) : null;
        nulls = new NullValues(Stream.concat(input.nullValues().stream(), input.meaning(column).nullValues().stream())
                .toList());
        shortSalesforceId = SalesforceIds.mayBeShort(table, input, column);
    }

    /** Null stays null, and so does a value that was left out as unchanged. Of the steps, only {@code hmac} changes a number. */
    Node clean(Node sent, String field) {
        if (!active || Node.isUnchanged(sent)) {
            return sent;
        }
        Node value = nulls.read(sent);
        if (value instanceof Items items && (sorts || (steps.isEmpty() && !map.isEmpty()))) {
            return Items.of(members(items.toList().stream(), field).toList());
        }
        if (sorts && value instanceof Leaf text && text.text().contains(SET_SEPARATOR)) {
            return Leaf.ofText(
                    members(Stream.of(text.text().split(SET_SEPARATOR, -1)).map(Leaf::ofText), field)
                            .map(member -> member instanceof Leaf leaf ? leaf.text() : null)
                            .filter(Objects::nonNull)
                            .collect(Collectors.joining(SET_SEPARATOR)));
        }
        return single(value, field);
    }

    /** Whether {@code map} both gives this value and replaces it, so that nothing tells if it has been cleaned before. */
    boolean mapsOnward(Node value) {
        if (value instanceof Items items) {
            return items.toList().stream().anyMatch(this::mapsOnward);
        }
        return value instanceof Leaf leaf
                && Stream.of(sorts ? leaf.text().split(SET_SEPARATOR, -1) : new String[] {leaf.text()})
                        .anyMatch(text -> map.containsValue(text)
                                && !map.getOrDefault(text, text).equals(text));
    }

    private Stream<Node> members(Stream<Node> sent, String field) {
        Stream<Node> cleaned = sent.map(member -> single(nulls.read(member), field));
        return sorts ? cleaned.sorted(SET_ORDER) : cleaned;
    }

    /** The map is tried ahead of each step and after the last, until it has matched once. It never sees a hash. */
    private Node single(Node value, String field) {
        Node cleaned =
                shortSalesforceId && value instanceof Leaf id ? new Leaf(SalesforceIds.lengthen(id.literal())) : value;
        boolean mayMap = !map.isEmpty();
        for (int i = 0; i < steps.size() && !(cleaned instanceof Node.Null); i++) {
            Node mapped = mayMap ? replacement(cleaned) : null;
            mayMap &= mapped == null && steps.get(i) != Input.Cleaning.HMAC;
            cleaned = mapped == null ? cleaned : mapped;
            Leaf leaf = Node.scalar(cleaned);
            if (leaf == null) {
                throw new BadRecord(
                        Reason.BAD_VALUE,
                        "field " + BadRecord.show(field) + " is an object, an array or the diff of a long text, but"
                                + " apply takes only whole text and numbers");
            }
            if (steps.get(i) == Input.Cleaning.HMAC || (leaf.isText() && cleaned instanceof Leaf)) {
                Leaf applied = Leaf.ofText(apply(steps.get(i), leaf.text()));
                // Spaces can hide a spelling of null, but a value in another case is another value.
                cleaned = steps.get(i) == Input.Cleaning.TRIM ? nulls.read(applied) : applied;
            }
        }
        return Objects.requireNonNullElse(mayMap ? replacement(cleaned) : null, cleaned);
    }

    /** Null if the map does not list the value. A number that is replaced by a number stays one. */
    private @Nullable Node replacement(Node value) {
        Leaf leaf = Node.scalar(value);
        String text = leaf == null ? null : map.get(leaf.text());
        if (leaf == null || text == null) {
            return null;
        }
        Leaf number = leaf.isNumber() ? Numbers.of(Leaf.ofText(text)) : null;
        return number != null && number.text().equals(text) ? number : Leaf.ofText(text);
    }

    private String apply(Input.Cleaning step, String text) {
        return switch (step) {
            case TRIM -> trim(text);
            case LOWER -> text.toLowerCase(Locale.ROOT);
            case UPPER -> text.toUpperCase(Locale.ROOT);
            case SALESFORCE_ID -> SalesforceIds.lengthen(Literal.ofText(text)).text();
            case SORT -> text;
            case HMAC -> Objects.requireNonNull(hmac).hex(text);
        };
    }

    /** {@code strip} alone would leave the no-break spaces that come with pasted text. */
    private static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (end > start && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }
}
