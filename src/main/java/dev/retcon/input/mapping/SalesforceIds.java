package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Salesforce spells a record's id with 18 characters in its events and APIs, but with the first 15 in its reports. A
 * report loaded beside the live feed would otherwise give every record a second key, and a false version for each id
 * that it refers to.
 */
final class SalesforceIds {
    private static final Pattern SHORT_ID = Pattern.compile("[0-9A-Za-z]{15}");
    private static final Pattern ID_NAME = Pattern.compile(".*I[dD]");
    private static final Pattern ID_IN_ANY_CASE = Pattern.compile("(?i).*id");
    private static final String CASE_CODES = "ABCDEFGHIJKLMNOPQRSTUVWXYZ012345";
    private static final int GROUP = 5;

    private SalesforceIds() {}

    /** Whether this is plain JSON filling a column that another input of the table fills with Salesforce's ids. */
    static boolean mayBeShort(Table table, Input input, String column) {
        return input.format() == Input.Format.JSON
                && table.inputs().stream()
                        .anyMatch(feed -> feed.format() == Input.Format.SALESFORCE && holdsIds(column, input, feed));
    }

    /**
     * The names of the fields decide. A custom field's name says nothing of its type, and another system's
     * {@code tax_id} is no id of Salesforce's, so only Salesforce's own exports may spell the ending in lower case.
     */
    private static boolean holdsIds(String column, Input input, Input feed) {
        String live = feed.fieldOf(column);
        if (live.endsWith("Id") || live.equalsIgnoreCase("Id")) {
            return true;
        }
        Pattern name = input.source().equals(feed.source()) ? ID_IN_ANY_CASE : ID_NAME;
        return !live.endsWith("__c")
                && Stream.concat(Stream.of(live), input.field(column).from().stream())
                        .anyMatch(name.asMatchPredicate());
    }

    /** Each of the three added characters says which of five in the id are capitals. Other values stay as they are. */
    static Literal lengthen(Literal value) {
        String id = value.text();
        if (!value.isText() || !SHORT_ID.matcher(id).matches()) {
            return value;
        }
        StringBuilder full = new StringBuilder(id);
        for (int start = 0; start < id.length(); start += GROUP) {
            int capitals = 0;
            for (int i = 0; i < GROUP; i++) {
                capitals |= Character.isUpperCase(id.charAt(start + i)) ? 1 << i : 0;
            }
            full.append(CASE_CODES.charAt(capitals));
        }
        return Literal.ofText(full.toString());
    }
}
