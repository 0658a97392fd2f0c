package dev.retcon.input.value;

import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How Salesforce's Pub/Sub API lists fields: as bits of an event's members or, with a prefix, of the parts of the
 * member at that place.
 *
 * @param parent negative where there is no prefix
 */
public record FieldBitmap(int parent, String hex) {
    private static final Pattern FORM = Pattern.compile("(?:([0-9]{1,5})-)?0[xX](\\p{XDigit}+)");

    /** Null for any other text. */
    public static @Nullable FieldBitmap parse(String text) {
        if (text.isEmpty() || !Character.isDigit(text.charAt(0))) {
            return null;
        }
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? new FieldBitmap(parts.start(1) < 0 ? -1 : Integer.parseInt(parts.group(1)), parts.group(2))
                : null;
    }

    /**
     * Adds the names that it stands for, such as {@code Site} or {@code BillingAddress.City}.
     *
     * @param partsAt gives the parts of the member at a place; none if it is no compound
     * @return whether it fits these members
     */
    public boolean addNames(List<String> members, IntFunction<List<String>> partsAt, Set<String> names) {
        List<String> candidates = parent < 0 ? members : parent < members.size() ? partsAt.apply(parent) : List.of();
        for (int bit = 0; bit < 4 * hex.length(); bit++) {
            int digit = Character.digit(hex.charAt(hex.length() - 1 - bit / 4), 16);
            if ((digit >> (bit % 4) & 1) == 1) {
                if (bit >= candidates.size()) {
                    return false;
                }
                names.add((parent < 0 ? "" : members.get(parent) + '.') + candidates.get(bit));
            }
        }
        return !candidates.isEmpty();
    }
}
