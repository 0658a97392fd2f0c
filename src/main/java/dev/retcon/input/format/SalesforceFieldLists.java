package dev.retcon.input.format;

import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields that an update's header lists, by name: {@code Site}, or {@code BillingAddress.City} for a part of a
 * compound. The Pub/Sub API sends the lists as bitmaps over its schema, which only the order of members reveals.
 *
 * @param parents the compounds of which a part is changed or nulled
 */
record SalesforceFieldLists(Set<String> changed, Set<String> nulled, Set<String> diffs, Set<String> parents) {
    /** Bits of the event's members, or with a prefix, of the parts of the member at that place. */
    private static final Pattern BITMAP = Pattern.compile("(?:([0-9]{1,5})-)?0[xX](\\p{XDigit}+)");

    static SalesforceFieldLists read(Fields header, Fields body) {
        Decoding decoding = new Decoding(header, body);
        Set<String> changed = decoding.names("changedFields");
        Set<String> nulled = decoding.names("nulledFields");
        Set<String> parents = Stream.concat(changed.stream(), nulled.stream())
                .filter(field -> field.indexOf('.') >= 0)
                .map(field -> field.substring(0, field.indexOf('.')))
                .collect(Collectors.toSet());
        SalesforceFieldLists lists = new SalesforceFieldLists(changed, nulled, decoding.names("diffFields"), parents);
        if (decoding.usedBitmap && !lists.agreeWith(body)) {
            throw decoding.misfit("changedFields");
        }
        return lists;
    }

    /** Whether just the fields that were set have a value. If not, a serializer has reordered the members. */
    private boolean agreeWith(Fields body) {
        for (int i = 0; i < body.size(); i++) {
            String name = body.name(i);
            if (name.equals(Salesforce.HEADER) ? changed.contains(name) : !agreeWith(name, body.value(i))) {
                return false;
            }
        }
        return true;
    }

    private boolean agreeWith(String name, Node value) {
        boolean set = changed.contains(name) && !nulled.contains(name);
        if (!(value instanceof Fields parts)) {
            return set != (value instanceof Node.Null);
        }
        if (!parents.contains(name)) {
            return set == SalesforceRow.hasValue(parts);
        }
        for (int i = 0; i < parts.size(); i++) {
            if (!agreeWith(name + '.' + parts.name(i), parts.value(i))) {
                return false;
            }
        }
        return true;
    }

    /** Turns the entries of one event's lists into names. */
    private static final class Decoding {
        private final Fields header;
        private final Fields body;
        private final List<String> members;
        private boolean usedBitmap;

        Decoding(Fields header, Fields body) {
            this.header = header;
            this.body = body;
            this.members = body.namesAsSent();
        }

        Set<String> names(String list) {
            Set<String> names = new HashSet<>();
            for (Node entry : header.list(list)) {
                String text = entry instanceof Leaf leaf ? leaf.text() : "";
                Matcher bitmap = BITMAP.matcher(text);
                if (bitmap.matches()) {
                    addBitmap(bitmap.group(1), bitmap.group(2), names, list);
                } else {
                    Salesforce.checkName(text);
                    names.add(text);
                }
            }
            return names;
        }

        private void addBitmap(@Nullable String parent, String hex, Set<String> names, String list) {
            usedBitmap = true;
            if (!members.get(0).equals(Salesforce.HEADER)) {
                throw misfit(list);
            }
            String prefix = "";
            List<String> candidates = members;
            if (parent != null) {
                int place = Integer.parseInt(parent);
                if (place == 0 || place >= members.size() || !(body.get(members.get(place)) instanceof Fields parts)) {
                    throw misfit(list);
                }
                prefix = members.get(place) + '.';
                candidates = parts.namesAsSent();
            }
            for (int bit = 0; bit < 4 * hex.length(); bit++) {
                int digit = Character.digit(hex.charAt(hex.length() - 1 - bit / 4), 16);
                if ((digit >> (bit % 4) & 1) == 1) {
                    if (bit >= candidates.size()) {
                        throw misfit(list);
                    }
                    names.add(prefix + candidates.get(bit));
                }
            }
        }

        BadRecord misfit(String list) {
            return Salesforce.unsupported(
                    header,
                    list,
                    "a bitmap that does not fit the event's members in their order; have the producer expand the"
                            + " bitmaps to field names, or keep the order of the schema");
        }
    }
}
