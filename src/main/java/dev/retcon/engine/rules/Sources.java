package dev.retcon.engine.rules;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The systems that feed a table. Each has its own row for a key, and the table's row is merged from those. A change's
 * source follows from its input, and is not stored with it.
 *
 * @param names in the order in which they give a column its value; {@link #UNNAMED} is always among them
 * @param byInput also of inputs that have left the job file, whose changes stay
 * @param prefer by column, the sources that come ahead of that order
 * @param presentIn those whose rows keep a key present; empty for all
 */
public record Sources(
        List<String> names, Map<InputId, String> byInput, Map<String, List<String>> prefer, Set<String> presentIn)
        implements Serializable {
    /** The one source that all inputs without a {@code source} share. */
    public static final String UNNAMED = "";

    public static final Sources ONE = new Sources(List.of(), Map.of(), Map.of(), Set.of());

    public Sources {
        names = Stream.concat(names.stream(), Stream.of(UNNAMED)).distinct().toList();
        byInput = Map.copyOf(byInput);
        prefer = Map.copyOf(prefer);
        presentIn = Set.copyOf(presentIn);
    }

    public boolean anyNamed() {
        return names.size() > 1;
    }

    public String nameOf(InputId input) {
        return byInput.getOrDefault(input, UNNAMED);
    }

    /** The place of the input's source among the names. */
    public int indexOf(InputId input) {
        return anyNamed() ? names.indexOf(nameOf(input)) : 0;
    }

    public int indexOf(Change change) {
        return indexOf(change.position().place().input());
    }

    public boolean keepsPresent(int source) {
        return presentIn.isEmpty() || presentIn.contains(names.get(source));
    }

    /** Whether the one source's value for a column beats the other's. */
    public boolean outranks(int one, int other, String column) {
        for (String preferred : preferredFor(column)) {
            if (preferred.equals(names.get(one)) || preferred.equals(names.get(other))) {
                return !preferred.equals(names.get(other));
            }
        }
        return one < other;
    }

    /** With inputs that the table once had. A source that has no input left comes after those that have. */
    public Sources withFormer(Map<InputId, String> former) {
        Map<InputId, String> all = new HashMap<>(former);
        all.putAll(byInput);
        Stream<String> present = names.stream().filter(byInput::containsValue);
        return new Sources(
                Stream.concat(present, all.values().stream().sorted()).toList(), all, prefer, presentIn);
    }

    /** All of it as one text, which is the same in every JVM. */
    public String spelled() {
        Map<String, Integer> inputs = new TreeMap<>();
        byInput.keySet().forEach(input -> inputs.put(input.toString(), indexOf(input)));
        return List.of(names, inputs, new TreeMap<>(prefer), new TreeSet<>(presentIn))
                .toString();
    }

    private List<String> preferredFor(String column) {
        if (!prefer.containsKey(column)) {
            for (Map.Entry<String, List<String>> listed : prefer.entrySet()) {
                if (Rules.isSpelling(listed.getKey(), column)) {
                    return listed.getValue();
                }
            }
        }
        return prefer.getOrDefault(column, List.of());
    }
}
