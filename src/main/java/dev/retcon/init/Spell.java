package dev.retcon.init;

import dev.retcon.engine.text.JsonText;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Writes the user's names so that they stay text. */
final class Spell {
    private static final Pattern PLAIN_IN_YAML =
            Pattern.compile("(?!(?i:null|true|false)$)[\\p{L}_][\\p{L}\\p{N}_.$/-]*+( [\\p{L}\\p{N}_.$/-]++)*+");
    private static final Pattern PLAIN_IN_SHELL = Pattern.compile("[\\p{L}\\p{N}_./=,:+@-]++");
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\p{Cf}\\uFFFE\\uFFFF&&[\\x00-\\uFFFF]]");
    private static final int LONGEST_NAME = 60;

    private Spell() {}

    static String forYaml(String text) {
        return PLAIN_IN_YAML.matcher(text).matches()
                ? text
                : UNPRINTABLE
                        .matcher(JsonText.quote(text))
                        .replaceAll(found -> String.format(
                                Locale.ROOT, "\\\\u%04x", (int) found.group().charAt(0)));
    }

    static String listForYaml(List<String> texts) {
        return texts.stream().map(Spell::forYaml).collect(Collectors.joining(", ", "[", "]"));
    }

    /** It also fits on a comment's one line. */
    static String forShell(String text) {
        return PLAIN_IN_SHELL.matcher(text).matches()
                ? text
                : "'" + UNPRINTABLE.matcher(text).replaceAll("?").replace("'", "'\\''") + "'";
    }

    /** A name that Kafka allows and that is not yet taken, which it then is. */
    static String forTopic(String wanted, Set<String> taken) {
        String legal = StringUtils.strip(
                StringUtils.stripAccents(wanted).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "_"), "_");
        String start = legal.isEmpty() ? "data" : StringUtils.left(legal, LONGEST_NAME);
        String name = start;
        for (int number = 2; !taken.add(name); number++) {
            name = start + "_" + number;
        }
        return name;
    }
}
