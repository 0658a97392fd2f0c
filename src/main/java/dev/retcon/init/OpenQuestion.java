package dev.retcon.init;

import java.util.List;
import java.util.stream.Collectors;

/** The samples leave something open. The message lists the candidates, and names the option that settles it. */
public final class OpenQuestion extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MOST_LISTED = 12;

    OpenQuestion(String message) {
        super(message);
    }

    static String listed(List<FieldSample> fields) {
        String first = fields.stream()
                .limit(MOST_LISTED)
                .map(field -> Spell.forShell(field.name()))
                .collect(Collectors.joining(", "));
        return fields.size() > MOST_LISTED ? first + " and " + (fields.size() - MOST_LISTED) + " more" : first;
    }
}
