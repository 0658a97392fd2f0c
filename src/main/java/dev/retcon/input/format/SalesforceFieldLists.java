package dev.retcon.input.format;

import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.FieldBitmap;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The fields that an update's header lists, by name: {@code Site}, or {@code BillingAddress.City} for a part of a
 * compound. The Pub/Sub API sends the lists as bitmaps over its schema, which in JSON only the order of members
 * reveals. If the header says that no field is nulled or a diff, the changed fields are just those with a value. The
 * bitmaps are then passed over, so the order does not matter.
 *
 * @param parents the compounds of which a part is changed or nulled
 */
record SalesforceFieldLists(Set<String> changed, Set<String> nulled, Set<String> diffs, Set<String> parents) {

    static SalesforceFieldLists read(Fields header, Fields body) {
        Decoding decoding = new Decoding(header, body);
        Set<String> changed = decoding.names("changedFields");
        Set<String> nulled = decoding.names("nulledFields");
        Set<String> parents = new HashSet<>();
        addParents(changed, parents);
        addParents(nulled, parents);
        SalesforceFieldLists lists = new SalesforceFieldLists(changed, nulled, decoding.names("diffFields"), parents);
        if (decoding.usedBitmap && !lists.agreeWith(body)) {
            throw decoding.misfit("changedFields");
        }
        return lists;
    }

    private static void addParents(Set<String> fields, Set<String> parents) {
        for (String field : fields) {
            int dot = field.indexOf('.');
            if (dot >= 0) {
                parents.add(field.substring(0, dot));
            }
        }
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
        private static final Pattern NO_BITS = Pattern.compile("0[xX]0+");

        private final Fields header;
        private final Fields body;

        private final boolean needsBitmaps;
        private boolean usedBitmap;

        /** The names as sent, once a bitmap has needed them. */
        private List<String> members = List.of();

        Decoding(Fields header, Fields body) {
            this.header = header;
            this.body = body;
            this.needsBitmaps = !(header.get("nulledFields") instanceof Items)
                    || namesAField(header.list("nulledFields"))
                    || namesAField(header.list("diffFields"));
        }

        private static boolean namesAField(List<Node> entries) {
            return !entries.stream()
                    .allMatch(entry -> entry instanceof Leaf leaf
                            && NO_BITS.matcher(leaf.text()).matches());
        }

        Set<String> names(String list) {
            Set<String> names = new HashSet<>();
            for (Node entry : header.list(list)) {
                String text = entry instanceof Leaf leaf ? leaf.text() : "";
                FieldBitmap bitmap = FieldBitmap.parse(text);
                if (bitmap == null) {
                    Salesforce.checkName(text);
                    names.add(text);
                } else if (needsBitmaps) {
                    usedBitmap = true;
                    members = members.isEmpty() ? body.namesAsSent() : members;
                    if (!members.get(0).equals(Salesforce.HEADER) || !bitmap.addNames(members, this::partsAt, names)) {
                        throw misfit(list);
                    }
                }
            }
            return names;
        }

        private List<String> partsAt(int place) {
            return place > 0 && body.get(members.get(place)) instanceof Fields parts ? parts.namesAsSent() : List.of();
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
