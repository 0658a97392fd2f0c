package dev.retcon.config.file;

import dev.retcon.engine.text.JsonText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * One place in a job file, given or not. Reading it as the wrong kind of thing records a fault and yields nothing, so
 * callers go on with their default.
 */
final class Setting {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> SECRET_PATHS = Set.of("kafka", "flink", "schema_registry");
    private static final int LONGEST_ECHO = 60;

    private final Faults faults;
    private final Variables variables;
    private final String path;
    private final int line;
    private final @Nullable Node node;

    private Setting(Faults faults, Variables variables, String path, int line, @Nullable Node node) {
        this.faults = faults;
        this.variables = variables;
        this.path = path;
        this.line = line;
        this.node = node;
    }

    static Setting root(Node node, Variables variables, Faults faults) {
        return new Setting(faults, variables, "", Yaml.line(node), node);
    }

    /** The place of an entry that this map lacks. */
    Setting absent(String name) {
        return entry(name, line, null);
    }

    int line() {
        return line;
    }

    /** Whether it is there and not null. */
    boolean isGiven() {
        return node != null
                && !(node instanceof ScalarNode scalar
                        && scalar.isPlain()
                        && NULLS.contains(scalar.getValue())
                        && !hasLostText(scalar));
    }

    boolean isMap() {
        return node instanceof MappingNode;
    }

    boolean isList() {
        return node instanceof SequenceNode;
    }

    void fault(String message) {
        faults.add(line, path.isEmpty() ? message : path + ": " + message);
    }

    /** Records that this is not what was expected. */
    void expected(String what) {
        fault("expected " + what + ", but found " + describe() + ".");
    }

    /** The value exactly, even if empty. */
    @Nullable
    String value() {
        if (!isGiven()) {
            return null;
        }
        if (!(node instanceof ScalarNode scalar)) {
            expected("a single value");
            return null;
        }
        if (hasLostText(scalar)) {
            fault("a value that starts with ! or & must be in single quotes.");
            return null;
        }
        List<String> unset = new ArrayList<>();
        String value = variables.fill(Yaml.text(scalar), unset::add);
        for (String name : unset) {
            fault("the environment variable " + name + " is not set. Set it, or write ${" + name + ":-default}.");
        }
        return unset.isEmpty() ? value : null;
    }

    /** A value that is not blank. */
    @Nullable
    String text() {
        return as("some text", text -> text.isBlank() ? null : text);
    }

    /** The value as {@code parser} reads it, which returns null for what it cannot read. */
    <T> @Nullable T as(String what, Function<String, @Nullable T> parser) {
        if (isMap() || isList()) {
            expected(what);
            return null;
        }
        String value = value();
        T parsed = value == null ? null : parser.apply(value);
        if (value != null && parsed == null) {
            expected(what);
        }
        return parsed;
    }

    boolean isTrue() {
        return Boolean.TRUE.equals(as("true or false", Values::flag));
    }

    <E extends Enum<E>> @Nullable E oneOf(Class<E> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        return as(String.join(" or ", names), text -> {
            int index = names.indexOf(text.strip().toLowerCase(Locale.ROOT).replace('-', '_'));
            return index < 0 ? null : type.getEnumConstants()[index];
        });
    }

    <E extends Enum<E>> E oneOf(E fallback) {
        E chosen = oneOf(fallback.getDeclaringClass());
        return chosen == null ? fallback : chosen;
    }

    /** The items of a list. Anything else is a list of one. */
    List<Setting> items() {
        if (!(node instanceof SequenceNode list)) {
            return isGiven() ? List.of(this) : List.of();
        }
        return list.getValue().stream()
                .map(item -> new Setting(faults, variables, path, Yaml.line(item), item))
                .toList();
    }

    /** A list of different names, which may lack its brackets. */
    List<String> names() {
        List<String> names = new ArrayList<>();
        for (Setting item : items()) {
            String name = item.text();
            if (!item.isGiven()) {
                item.expected("a name");
            } else if (name != null && node instanceof ScalarNode scalar && scalar.isPlain()) {
                names.addAll(List.of(name.split(" *, *")));
            } else if (name != null) {
                names.add(name);
            }
        }
        List<String> different = names.stream().distinct().toList();
        if (different.size() < names.size()) {
            fault("lists a name twice.");
        }
        return different;
    }

    /** The entries of a map, in order, with those that {@code <<} merges in. */
    Map<String, Setting> entries(String what) {
        Map<String, Setting> entries = new LinkedHashMap<>();
        collect(what, entries, Collections.newSetFromMap(new IdentityHashMap<>()));
        return entries;
    }

    private void collect(String what, Map<String, Setting> entries, Set<Node> seen) {
        if (!(node instanceof MappingNode map)) {
            if (isGiven()) {
                expected(what);
            }
            return;
        }
        if (!seen.add(map)) {
            return;
        }
        Map<String, Setting> own = new LinkedHashMap<>();
        for (NodeTuple tuple : map.getValue()) {
            String name = tuple.getKeyNode() instanceof ScalarNode key ? Yaml.text(key) : "";
            Setting entry = entry(name, Yaml.line(tuple.getKeyNode()), tuple.getValueNode());
            Setting earlier = name.isBlank() ? null : own.putIfAbsent(name, entry);
            if (name.isBlank()) {
                entry.fault("expected a name in front of the colon.");
            } else if (earlier != null) {
                entry.fault("is set twice, here and on line " + earlier.line + ".");
            }
        }
        own.forEach((name, entry) -> {
            if (name.equals("<<")) {
                Map<String, Setting> merged = new LinkedHashMap<>();
                entry.items().forEach(item -> item.collect(what, merged, seen));
                merged.keySet().removeAll(own.keySet());
                merged.forEach(entries::putIfAbsent);
            } else {
                entries.putIfAbsent(name, entry);
            }
        });
    }

    private Setting entry(String name, int entryLine, @Nullable Node value) {
        // A stray comma can turn part of a password into a name, so paths stop where secrets start.
        boolean hidden = SECRET_PATHS.contains(path) || name.isBlank() || name.equals("<<");
        String entryPath = hidden ? path : (path.isEmpty() ? "" : path + ".") + firstWord(name);
        return new Setting(faults, variables, entryPath, entryLine, value);
    }

    /** A line such as {@code sasl.jaas.config=...} can end up as a name, anywhere in the file. */
    private static String firstWord(String name) {
        return name.split("[=:]", 2)[0];
    }

    /** YAML takes the start of such a value for a tag or an anchor, and drops it. */
    private static boolean hasLostText(ScalarNode scalar) {
        return scalar.getTag().getValue().startsWith("!")
                || (scalar.getValue().isEmpty()
                        && scalar.isPlain()
                        && scalar.getAnchor().isPresent());
    }

    private String describe() {
        if (!isGiven()) {
            return "nothing";
        }
        if (!(node instanceof ScalarNode scalar)) {
            return isMap() ? "a map" : "a list";
        }
        if (path.isEmpty() || SECRET_PATHS.contains(path)) {
            return "other text";
        }
        String text = Yaml.text(scalar);
        return JsonText.quote(text.length() > LONGEST_ECHO ? text.substring(0, LONGEST_ECHO) + "..." : text);
    }
}
