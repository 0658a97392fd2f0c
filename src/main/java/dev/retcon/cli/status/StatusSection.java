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
 * @param always whether people are also told that it is empty
 */
record StatusSection(String name, String title, List<Entry> entries, boolean always) {
    /** One line, and the same facts by their names in JSON. */
    record Entry(String text, Map<String, ?> facts) {}

    static <T> StatusSection of(String name, String title, Collection<T> items, Function<T, Entry> describe) {
        return new StatusSection(name, title, items.stream().map(describe).toList(), true);
    }

    StatusSection unlessEmpty() {
        return new StatusSection(name, title, entries, false);
    }

    /** With its last line break. */
    String text() {
        if (entries.isEmpty()) {
            return always ? title + ": none\n" : "";
        }
        return entries.stream()
                .map(entry -> "  " + Escapes.line(entry.text()) + "\n")
                .collect(Collectors.joining("", title + ":\n", ""));
    }
}
