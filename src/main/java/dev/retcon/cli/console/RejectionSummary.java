package dev.retcon.cli.console;

import dev.retcon.cli.print.Escapes;
import dev.retcon.cli.print.Words;
import dev.retcon.input.files.Remarks;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints the first rejections of a command one by one. If there are more, closing sums them all up by field and cause. */
public final class RejectionSummary implements Remarks, AutoCloseable {
    private static final int MOST_PRINTED = 20;
    /** A field's name can come from the input, so there may be any number. */
    private static final int MOST_GROUPS = 50;
    /** How a message starts that is about one field. */
    private static final Pattern FIELD = Pattern.compile("field \"(?:[^\"\\\\]|\\\\.)*+\"");

    private final Terminal terminal;
    private final Map<String, Group> groups = new LinkedHashMap<>();
    private long rejections;

    private record Group(long count, String first) {}

    public RejectionSummary(Terminal terminal) {
        this.terminal = terminal;
    }

    /** A producer's thread calls this too, for a record that the broker has refused. */
    @Override
    public synchronized void rejection(String file, long line, String reason, String message) {
        if (++rejections <= MOST_PRINTED) {
            terminal.rejection(file, line, reason, message);
        }
        Matcher field = FIELD.matcher(message);
        String cause = field.lookingAt() ? reason + " in " + field.group() : reason;
        groups.merge(
                groups.size() < MOST_GROUPS || groups.containsKey(cause) ? cause : reason,
                new Group(1, "line " + line + " of " + file + ": " + message),
                (sofar, next) -> new Group(sofar.count + 1, sofar.first));
    }

    @Override
    public void warning(String text) {
        terminal.warning(text);
    }

    @Override
    public void message(String text) {
        terminal.message(text);
    }

    @Override
    public synchronized void close() {
        if (rejections <= MOST_PRINTED) {
            return;
        }
        terminal.message(
                "Those were the first " + MOST_PRINTED + " of " + Words.count(rejections, "rejection") + ". In all:");
        groups.entrySet().stream()
                .sorted(Comparator.comparingLong(group -> -group.getValue().count))
                .forEach(group -> terminal.message(Escapes.line("  " + Words.number(group.getValue().count) + " "
                        + group.getKey() + ", first at " + group.getValue().first)));
    }
}
