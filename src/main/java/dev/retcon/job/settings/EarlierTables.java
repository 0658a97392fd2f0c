package dev.retcon.job.settings;

import dev.retcon.config.Table;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Head;
import java.io.Serializable;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A table as it was for the keys that an edit has yet to reach. The outputs still hold their rows in that form.
 *
 * @param byNumber as {@link Editions#earlier} has them; empty if no edit is under way
 * @param present the number of the present edition
 */
public record EarlierTables(NavigableMap<Integer, Table> byNumber, int present) implements Serializable {
    /** What this key's rows were written under, unless that is the present edition. */
    public Optional<Table> of(Head head) {
        return Optional.ofNullable(byNumber.floorEntry(head.edition()))
                .filter(any -> head.edition() < present)
                .map(Map.Entry::getValue);
    }

    public NavigableMap<Integer, Rules> rules() {
        NavigableMap<Integer, Rules> rules = new TreeMap<>();
        byNumber.forEach((from, table) -> rules.put(from, table.rules()));
        return rules;
    }
}
