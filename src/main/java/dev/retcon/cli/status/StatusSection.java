package dev.retcon.cli.status;

import dev.retcon.cli.print.Escapes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One list of a {@link Status}, for people and for scripts.
 *
 * @param name its member in JSON
 * @param facts may tell of more items than the lines do
 * @param always whether people are also told that it is empty
 */
record StatusSection(String name, String title, List<String> lines, List<Map<String, ?>> facts, boolean always) {
    /** One line, and the same facts by their names in JSON. */
    record Entry(String text, Map<String, ?> facts) {}

    static <T> StatusSection of(String name, String title, Collection<T> items, Function<T, Entry> describe) {
        List<Entry> entries = items.stream().map(describe).toList();
        return new StatusSection(
                name,
                title,
                entries.stream().map(Entry::text).toList(),
                entries.stream().<Map<String, ?>>map(Entry::facts).toList(),
                true);
    }

    StatusSection unlessEmpty() {
        return new StatusSection(name, title, lines, facts, false);
    }

    /** With its last line break. */
    String text() {
        if (lines.isEmpty()) {
            return always ? title + ": none\n" : "";
        }
        return lines.stream()
                .map(line -> "  " + Escapes.line(line) + "\n")
                .collect(Collectors.joining("", title + ":\n", ""));
    }
}
