package dev.retcon.input.watch;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.input.watch.FieldUse.Arrival;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The fields that the rows of an input have had. It does not say which of them feed a column, so it can be held against a
 * job file that was edited since.
 *
 * @param input as {@link #nameOf} spells it
 * @param firstReport when a reader first reported on the input, as a Kafka timestamp
 * @param fields by path. An object is one field, unless settings pick members out of it
 * @param nulls the fields that settings name, and that have come as null
 * @param twins the names in settings that a row and its envelope both had, with different values
 */
public record SentFields(
        String input, long firstReport, Map<String, FieldUse> fields, Set<String> nulls, Set<String> twins) {
    /** Of the fields that no setting names, only so many are kept: those that came first. */
    public static final int MOST_UNNAMED = 1_000;

    /** With the settings that decide what a row is, since under others the same records have other fields. */
    static String nameOf(Input input) {
        return Stream.of(
                        input.id(),
                        input.format(),
                        input.object(),
                        input.row(),
                        input.pivot() == null ? null : input.pivot().name())
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
    }

    /** What any number of readers have seen of an input. Empty if none has seen a row. */
    public static Optional<SentFields> of(Table table, Input input, Collection<SentFields> parts) {
        return parts.stream()
                .filter(part -> part.input.equals(nameOf(input)))
                .reduce(SentFields::plus)
                .map(all -> all.bounded(new NamedFields(table, input)));
    }

    /** The fields that feed no column and that no setting names, the newest first. None without declared columns. */
    public Map<String, FieldUse> unused(Table table, Input reader) {
        Map<String, FieldUse> unused = new LinkedHashMap<>();
        if (!table.columns().isEmpty()) {
            unnamed(new NamedFields(table, reader), Comparator.reverseOrder())
                    .forEach(field -> unused.put(field.getKey(), field.getValue()));
        }
        return unused;
    }

    /** Those unused fields that were not there from the start: in the first load, or else when the job first read. */
    public Map<String, FieldUse> newcomers(Table table, Input reader) {
        String firstLoad = fields.values().stream()
                .min(Comparator.comparing(FieldUse::first))
                .map(FieldUse::load)
                .orElse(null);
        Map<String, FieldUse> newcomers = unused(table, reader);
        newcomers
                .values()
                .removeIf(field -> firstLoad != null
                        ? firstLoad.equals(field.load())
                        : field.first().at() <= firstReport);
        return newcomers;
    }

    /** The fields that have had a value since the newest of all first came. */
    public Set<String> current() {
        Optional<Arrival> newest = fields.values().stream().map(FieldUse::first).max(Comparator.naturalOrder());
        return fields.entrySet().stream()
                .filter(field -> !field.getValue().last().isBefore(newest.orElseThrow()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Whether a row has had this field, even as null. */
    boolean has(String name) {
        return Stream.concat(fields.keySet().stream(), nulls.stream()).anyMatch(path -> NamedFields.covers(name, path));
    }

    /** When a field that feeds a column last had a value. */
    public Optional<Arrival> lastValue(Input reader, String column) {
        List<String> names = reader.feeds(column) ? sourcesInRow(reader, column) : List.of();
        return fields.entrySet().stream()
                .filter(field -> names.stream().anyMatch(name -> NamedFields.covers(name, field.getKey())))
                .map(field -> field.getValue().last())
                .max(Comparator.naturalOrder());
    }

    static List<String> sourcesInRow(Input reader, String column) {
        return reader.field(column).from().stream()
                .map(source -> Input.nameInRow(source, reader.row()))
                .toList();
    }

    SentFields bounded(NamedFields named) {
        if (fields.size() <= MOST_UNNAMED) {
            return this;
        }
        Map<String, FieldUse> kept = new HashMap<>(fields);
        unnamed(named, Comparator.naturalOrder()).skip(MOST_UNNAMED).forEach(field -> kept.remove(field.getKey()));
        return new SentFields(input, firstReport, kept, nulls, twins);
    }

    private Stream<Map.Entry<String, FieldUse>> unnamed(NamedFields named, Comparator<Arrival> order) {
        return fields.entrySet().stream()
                .filter(field -> !named.has(field.getKey()))
                .sorted(Map.Entry.<String, FieldUse>comparingByValue(Comparator.comparing(FieldUse::first, order))
                        .thenComparing(Map.Entry.comparingByKey()));
    }

    private SentFields plus(SentFields other) {
        Map<String, FieldUse> both = new HashMap<>(fields);
        other.fields.forEach((path, use) -> both.merge(path, use, FieldUse::plus));
        return new SentFields(
                input,
                Math.min(firstReport, other.firstReport),
                both,
                union(nulls, other.nulls),
                union(twins, other.twins));
    }

    private static Set<String> union(Set<String> one, Set<String> other) {
        Set<String> both = new TreeSet<>(one);
        both.addAll(other);
        return both;
    }
}
