package dev.retcon.engine.rules;

import dev.retcon.engine.model.Literal;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that one entry of a condition lists. They are compared as text in any case, and numbers by their value. */
public final class Match implements Serializable {
    private static final long serialVersionUID = 1L;

    /** How databases write null in an unload, and MySQL's zero date. */
    private static final Pattern NULL =
            Pattern.compile("\"(?:\\\\\\\\N|NULL|null|0000-00-00(?:[ T]00:00(?::00(?:\\.0+)?)?Z?)?)?\"");

    private final Listed listed;
    private final List<BigDecimal> numbers = new ArrayList<>();
    private final Set<Boolean> truths = new HashSet<>();

    /**
     * The entry as the job file has it. It is stored with a table's settings.
     *
     * @param texts in which {@code null} stands for no value
     * @param negated whether it takes all values but these
     * @param declaredText whether the column holds text, in which a word for true or for null is just a word
     */
    public record Listed(List<String> texts, boolean negated, boolean declaredText) implements Serializable {}

    public Match(List<String> texts, boolean negated, boolean declaredText) {
        listed = new Listed(texts, negated, declaredText);
        for (String text : texts) {
            if (!declaredText && text.matches("(?i)true|false")) {
                truths.add(Boolean.valueOf(text));
            }
            if (text.strip().matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,4})?")) {
                numbers.add(new BigDecimal(text.strip()));
            }
        }
    }

    /** Whether text, in a place where no text belongs, is empty or one of the words that database exports have for null. */
    public static boolean spellsNull(Literal value) {
        return value.isText()
                && "\"\\Nn0".indexOf(value.json()[1]) >= 0
                && NULL.matcher(value.toString()).matches();
    }

    /** Null for text that is no spelling of a boolean. */
    public static @Nullable Boolean truth(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> null;
        };
    }

    /** @param value null for no value */
    public boolean accepts(@Nullable Literal value) {
        boolean wordForNull = listed.negated && !listed.declaredText && value != null && spellsNull(value);
        return (isListed(value) || (wordForNull && isListed(null))) != listed.negated;
    }

    /** An object is never among the listed values. */
    public boolean acceptsObjects() {
        return listed.negated;
    }

    public Listed listed() {
        return listed;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Match match && listed.equals(match.listed);
    }

    @Override
    public int hashCode() {
        return listed.hashCode();
    }

    private boolean isListed(@Nullable Literal value) {
        String found = value == null ? "null" : value.text();
        for (String text : listed.texts) {
            if (text.equalsIgnoreCase(found)) {
                return true;
            }
        }
        if (value != null
                && value.isNumber()
                && numbers.stream().anyMatch(number -> number.compareTo(new BigDecimal(found)) == 0)) {
            return true;
        }
        return !truths.isEmpty() && truths.contains(truth(found));
    }
}
