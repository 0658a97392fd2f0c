package dev.retcon.init;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What the name of a field suggests. A hint only chooses among the readings that the values allow. */
enum NameHint {
    /** It identifies the record's own entity. */
    OWN_ID("_?id|record_id|hs_object_id|key|pk|uuid|guid"),
    SOME_ID(".*_(id|key|uuid|guid|no|nr|number)|[a-z]id|sku"),

    /** Its digits are a label, which may start with a zero in a later record. */
    CODE(
            "(.*_)?(id|key|no|nr|number|code|zip|zipcode|postal|postcode|plz|phone|telephone|tel|mobile|fax|version|sku|ean|iban|ssn)(_c)?"),

    /** It moves whenever the record changes. */
    CHANGE_TIME(
            "_*(t|ts|at|time|timestamp|when|as_of|mtime)|.*(updated|modified|modstamp|changed|occurred|valid_from).*"
                    + "|(.*_)?(event|change|update|effective|commit|source)_(t|ts|at|on|time|timestamp|date|from)|last_(update|change)"),

    /** It is a time that the entity has, and not the time of a change. */
    FIXED_TIME(
            "(.*_)?(birth.*|born|dob|creat.*|signup|signed|joined|since|founded|hired?|registered|close|closed|due|expir.*|renew.*|until|ends?|to)(_.*)?"),
    SOME_TIME(".*(date|time|stamp)(_c)?|.*_(at|on|ts|ms)|day"),
    COUNTED_TIME("(.*_)?(season|year|version|revision|rev|period|day|week)"),

    /** The system sets it on each save, whatever else has changed. */
    BOOKKEEPING(
            ".*(modstamp|last_?modified(_?date)?|last_viewed_date|last_referenced_date|(updated|modified|synced|extracted|loaded)(_at|_on)?)"),
    OPERATION("_*(op|operation|action|event|(change|event|op|operation)_type)|metadata_action"),
    DELETED("_*(is_|fivetran_)?deleted");

    private static final Pattern GAP = Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<!^)[^\\p{L}\\d]++");

    private final Pattern names;

    /** The pattern is for a name in lower case, with an underscore between its words. */
    NameHint(String pattern) {
        names = Pattern.compile(pattern);
    }

    static Set<NameHint> of(String name) {
        String words = GAP.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
        Set<NameHint> hints = EnumSet.allOf(NameHint.class);
        hints.removeIf(hint -> !hint.names.matcher(words).matches());
        return hints;
    }
}
