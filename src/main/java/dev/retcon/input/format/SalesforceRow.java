package dev.retcon.input.format;

import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Flattens the fields of a change event to the names that a Salesforce export gives them. The maps keep the order of the
 * event's names, so little is left to sort.
 */
final class SalesforceRow {
    private static final String ADDRESS = "Address";
    private static final String LOCATION = "Location";
    private static final List<String> NAME_PARTS =
            List.of("Salutation", "FirstName", "MiddleName", "LastName", "InformalName", "Suffix");

    /** A geolocation has two of these, and nothing in a null tells it from an address or from plain text. */
    private static final List<String> PLACE_PARTS = List.of(
            "Street",
            "City",
            "State",
            "StateCode",
            "PostalCode",
            "Country",
            "CountryCode",
            "Latitude",
            "Longitude",
            "GeocodeAccuracy");

    private static final Pattern DIFF = Pattern.compile("(?:---[^\\r\\n]*\\R)?\\+\\+\\+ \\p{XDigit}{64}\\s");

    private SalesforceRow() {}

    /** The fields of a create or an undelete. */
    static Map<String, Node> whole(Fields body) {
        Map<String, Node> row = new LinkedHashMap<>(2 * body.size());
        forEachField(body, (name, column, value) -> {
            if (!(value instanceof Node.Null)) {
                row.put(column, value);
            }
        });
        return row;
    }

    /** @param nullsClear whether a null clears even if the header does not list its field */
    static Map<String, Node> updated(Fields body, SalesforceFieldLists lists, boolean nullsClear) {
        Map<String, Node> row = new LinkedHashMap<>(2 * body.size());
        Set<String> cleared = new HashSet<>(lists.nulled());
        forEachField(body, (name, column, value) -> {
            if (!(value instanceof Node.Null)) {
                row.put(column, valueOrDiff(name, value, lists));
            } else if (nullsClear) {
                cleared.add(name);
            }
        });
        for (String name : lists.changed()) {
            if (isSentAsNull(name, body)) {
                cleared.add(name);
            }
        }
        for (String name : cleared) {
            for (String column : clearedColumns(name, body, lists)) {
                row.putIfAbsent(column, Node.NULL);
            }
        }
        return row;
    }

    static boolean hasValue(Fields parts) {
        return Arrays.stream(parts.values()).anyMatch(part -> !(part instanceof Node.Null));
    }

    @FunctionalInterface
    private interface FieldVisitor {
        /** @param name as the header's lists have it */
        void field(String name, String column, Node value);
    }

    private static void forEachField(Fields body, FieldVisitor visitor) {
        for (int i = 0; i < body.size(); i++) {
            String name = body.name(i);
            if (Salesforce.ENVELOPE.contains(name)) {
                continue;
            }
            if (body.value(i) instanceof Fields parts && parts.get("diff") == null) {
                for (int j = 0; j < parts.size(); j++) {
                    visitor.field(name + '.' + parts.name(j), column(name, parts.name(j)), parts.value(j));
                }
            } else {
                visitor.field(name, name, body.value(i));
            }
        }
    }

    private static String column(String parent, String part) {
        if (parent.equals("Name") || parent.equals(LOCATION)) {
            return part;
        }
        if (parent.endsWith("__c")) {
            return parent.substring(0, parent.length() - 1) + part + "__s";
        }
        if (parent.endsWith("__pc")) {
            return parent.substring(0, parent.length() - 2) + part + "__ps";
        }
        return parent.endsWith(ADDRESS)
                ? parent.substring(0, parent.length() - ADDRESS.length()) + part
                : parent + part;
    }

    private static List<String> possibleParts(String parent) {
        if (parent.equals("Name")) {
            return NAME_PARTS;
        }
        if (parent.equals(LOCATION)) {
            return List.of("Latitude", "Longitude");
        }
        return parent.endsWith(ADDRESS) || parent.endsWith("__c") || parent.endsWith("__pc") ? PLACE_PARTS : List.of();
    }

    /** Confluent's connector sends a part under its flat name, though the header lists it under its parent. */
    private static boolean isSentAsNull(String name, Fields body) {
        int dot = name.indexOf('.');
        if (dot < 0) {
            Node value = body.get(name);
            if (value == null) {
                return possibleParts(name).stream().anyMatch(part -> body.get(column(name, part)) instanceof Node.Null);
            }
            return value instanceof Node.Null || (value instanceof Fields parts && !hasValue(parts));
        }
        String part = name.substring(dot + 1);
        Node parent = body.get(name.substring(0, dot));
        return parent instanceof Node.Null
                || (parent instanceof Fields parts && parts.get(part) instanceof Node.Null)
                || body.get(column(name.substring(0, dot), part)) instanceof Node.Null;
    }

    private static List<String> clearedColumns(String name, Fields body, SalesforceFieldLists lists) {
        int dot = name.indexOf('.');
        if (dot >= 0) {
            return List.of(column(name.substring(0, dot), name.substring(dot + 1)));
        }
        Node value = body.get(name);
        boolean hasValue =
                value instanceof Fields parts ? hasValue(parts) : !(value == null || value instanceof Node.Null);
        if (hasValue || lists.parents().contains(name)) {
            return List.of();
        }
        List<String> columns = new ArrayList<>(List.of(name));
        possibleParts(name).forEach(part -> columns.add(column(name, part)));
        if (value instanceof Fields parts) {
            parts.namesAsSent().forEach(part -> columns.add(column(name, part)));
        }
        return columns;
    }

    /** A diff is known by its form too: not every route keeps {@code diffFields}, and it must never pass for text. */
    private static Node valueOrDiff(String name, Node value, SalesforceFieldLists lists) {
        Node content = value instanceof Fields wrapper ? wrapper.get("diff") : value;
        if (content instanceof Leaf leaf && startsWithSign(leaf)) {
            String diff = leaf.text();
            if (DIFF.matcher(diff).lookingAt()) {
                return new Node.Marker(new Edit.TextDiff(diff));
            }
        }
        if (value instanceof Fields || lists.diffs().contains(name)) {
            throw BadRecord.inField(
                    Reason.UNSUPPORTED, name, value, "which should be a unified diff with a SHA-256 in its +++ line");
        }
        return value;
    }

    /** Spares nearly all text from being decoded. */
    private static boolean startsWithSign(Leaf leaf) {
        byte[] json = leaf.literal().json();
        return leaf.isText() && (json[1] == '-' || json[1] == '+');
    }
}
