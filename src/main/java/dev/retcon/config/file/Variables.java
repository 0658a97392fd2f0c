package dev.retcon.config.file;

import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in {@code ${VAR}} and {@code ${VAR:-default}}. This happens after parsing, so what a variable holds is never
 * read as YAML. Kafka's {@code ${provider:path:key}} has neither form, and stays as it is.
 */
record Variables(Map<String, String> environment) {
    private static final Pattern REFERENCE =
            Pattern.compile("\\$\\{([A-Za-z_]\\w*+)(?::-((?:[^{}]++|\\{[^{}]*+})*+))?}");

    /** A variable that is not set and has no default is passed to {@code unset}. */
    String fill(String text, Consumer<String> unset) {
        return REFERENCE.matcher(text).replaceAll(reference -> {
            String value = environment.get(reference.group(1));
            String fallback = reference.group(2);
            if (fallback != null && (value == null || value.isEmpty())) {
                value = fill(fallback, unset);
            } else if (value == null) {
                unset.accept(reference.group(1));
                value = "";
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
