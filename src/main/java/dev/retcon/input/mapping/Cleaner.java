package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.config.secret.Hmac;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code apply} does to the values of one column, for one thread. */
final class Cleaner {
    private final List<Input.Cleaning> steps;
    private final @Nullable Hmac hmac;
    private final NullValues nulls;
    private final boolean shortSalesforceId;

    Cleaner(Table table, Input input, String column) {
        Input.Field field = input.field(column);
        steps = field.apply();
        hmac = field.isHashed() ? new Hmac(Objects.requireNonNull(input.hmacKey())) : null;
        nulls = new NullValues(input);
        shortSalesforceId = SalesforceIds.mayBeShort(table, input, column);
    }

    /** Null stays null, and so does a value that was left out as unchanged. Only {@code hmac} changes a number. */
    Node clean(Node value, String field) {
        if (steps.isEmpty() || (value instanceof Node.Marker marker && marker.edit() instanceof Edit.Keep)) {
            return value;
        }
        Node cleaned =
                shortSalesforceId && value instanceof Leaf id ? new Leaf(SalesforceIds.lengthen(id.literal())) : value;
        for (int i = 0; i < steps.size() && !(cleaned instanceof Node.Null); i++) {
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
        return cleaned;
    }

    private String apply(Input.Cleaning step, String text) {
        return switch (step) {
            case TRIM -> trim(text);
            case LOWER -> text.toLowerCase(Locale.ROOT);
            case UPPER -> text.toUpperCase(Locale.ROOT);
            case SALESFORCE_ID -> SalesforceIds.lengthen(Literal.ofText(text)).text();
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
