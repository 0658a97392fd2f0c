package dev.retcon.config.file;

import dev.retcon.config.InvalidJobFile;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * Parses YAML into nodes that know their lines and keep each value as it was typed, so {@code 007} stays text. The
 * parser's own messages quote the file, which can hold passwords, so none of them is passed on.
 */
final class Yaml {
    /** Values that YAML would cut apart inside brackets or braces, against their author's plain intent. */
    private static final Pattern ONE_VALUE =
            Pattern.compile("\\$\\{(?:[^{}\\s\"']++|\\{[^{}\\s\"']*+})*+}|(?i:decimal) ?\\( *\\d+ *, *\\d+ *\\)");

    private static final String PUNCTUATION = "{}[],";

    /** Stand-ins for the punctuation while the parser runs: Unicode keeps these code points for a program's own use. */
    private static final String MASKS = "\uFDD0\uFDD1\uFDD2\uFDD3\uFDD4";

    /** The indentation and name of a line, where a web page puts no-break spaces. */
    private static final Pattern LINE_START = Pattern.compile("(?m)^[- \u00A0]*+(?:[\\w.]++:[ \u00A0]++)?");

    private static final Pattern CODE_FENCE = Pattern.compile("(?m)^```\\w*+$");

    private static final String QUOTE_IT = "Put the value in single quotes.";

    private Yaml() {}

    static Node parse(String given, Faults faults) {
        String text = prepare(given);
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                .setMaxAliasesForCollections(1000)
                // One buffer for all: the parser cannot take a surrogate pair that is split between two.
                .setBufferSize(text.length() + 2)
                .build();
        try {
            return new Compose(settings)
                    .composeString(text)
                    .orElseThrow(() -> faults.fatal(1, "The file is empty. A job needs a name and tables."));
        } catch (MarkedYamlEngineException e) {
            throw explain(e, text, faults);
        } catch (ReaderException e) {
            int place = Math.max(0, text.indexOf(e.getCodePoint()));
            throw faults.fatal(
                    (int) text.substring(0, place + 1).lines().count(),
                    "A control character is not allowed here. Save the job file as plain text.");
        } catch (YamlEngineException | IllegalArgumentException | StackOverflowError e) {
            throw faults.fatal(1, "This is not YAML that can be read: look for deep nesting, aliases or bad escapes.");
        }
    }

    static String text(ScalarNode scalar) {
        return translate(scalar.getValue(), MASKS, PUNCTUATION);
    }

    static int line(Node node) {
        return line(node.getStartMark());
    }

    private static int line(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }

    private static String prepare(String given) {
        String text = given.replace("\uFEFF", "").replace("\r\n", "\n").replace('\r', '\n');
        text = LINE_START.matcher(text).replaceAll(start -> start.group().replace('\u00A0', ' '));
        text = CODE_FENCE.matcher(text).replaceAll("");
        if (text.stripLeading().startsWith("{")) {
            // JSON may be indented with tabs, and has none inside its strings.
            text = text.replace('\t', ' ');
        }
        return ONE_VALUE
                .matcher(text)
                .replaceAll(value -> Matcher.quoteReplacement(translate(value.group(), PUNCTUATION, MASKS)));
    }

    private static String translate(String text, String from, String to) {
        String result = text;
        for (int i = 0; i < from.length(); i++) {
            result = result.replace(from.charAt(i), to.charAt(i));
        }
        return result;
    }

    private static InvalidJobFile explain(MarkedYamlEngineException failure, String text, Faults faults) {
        int line = line(failure.getProblemMark());
        int start = failure.getContextMark().isPresent() ? line(failure.getContextMark()) : line;
        String problem = failure.getContext() + " " + failure.getProblem();
        if (text.lines().skip(line - 1L).limit(1).anyMatch(content -> content.contains("\t"))) {
            return faults.fatal(line, "YAML does not allow a tab here. Indent and separate with spaces.");
        } else if (problem.contains("single document")) {
            return faults.fatal(line, "A second YAML document starts here. A job file holds one job.");
        } else if (problem.contains("escape")) {
            return faults.fatal(line, "A backslash inside double quotes starts an escape. " + QUOTE_IT);
        } else if (problem.contains("quoted scalar")) {
            return faults.fatal(start, "The quote that opens here is never closed.");
        } else if (problem.contains("simple key")) {
            return faults.fatal(start, "Expected name: value, with a space after the colon.");
        } else if (problem.contains("flow ")) {
            return faults.fatal(line, "A comma or closing bracket is missing from the [ or { of line " + start + ".");
        } else if (problem.contains("alias") || problem.contains("any token")) {
            return faults.fatal(line, "A value starts with a character that has a meaning in YAML. " + QUOTE_IT);
        }
        return faults.fatal(
                line,
                "This is not valid YAML. Check the indentation of this line and the one above it, and put a value"
                        + " that holds quotes or a colon in single quotes.");
    }
}
