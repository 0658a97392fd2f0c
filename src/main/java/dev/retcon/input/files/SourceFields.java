package dev.retcon.input.files;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.rules.Sources;
import dev.retcon.engine.text.Names;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What the tables that read a topic expect of its records. Names match if they are {@link Names#alike}. */
final class SourceFields {
    private static final Set<ColumnType.Kind> NUMBERS = EnumSet.of(ColumnType.Kind.LONG, ColumnType.Kind.DECIMAL);

    private final Set<String> required = new LinkedHashSet<>();

    /** Each field that a setting names, with the types of the columns that it fills. */
    private final Map<String, Set<ColumnType.Kind>> named = new HashMap<>();

    /** The fields of the columns that are not in a key, of inputs of full rows and of partial ones. */
    private final Set<String> ofFullRows = new LinkedHashSet<>();

    private final Set<String> ofPartialRows = new LinkedHashSet<>();
    /** For a column's first source field, all that can feed it. */
    private final Map<String, List<String>> choices = new HashMap<>();

    /** For each input, whether an empty cell of a field is null to it, and not absent. */
    private final List<Predicate<String>> emptyIsNull = new ArrayList<>();

    /** The fields that hold the values of a {@code pivot}. */
    private final Set<String> pivoted = new LinkedHashSet<>();

    private boolean keepsEveryField;
    private boolean hashes;
    private boolean isExtract;
    private boolean hasZone;
    private boolean sharesRow;
    private boolean leavesAvroNullsOpen;

    /** Files need not have the fields that are {@code supplied} from elsewhere. */
    SourceFields(List<Table> tables, String topic, Collection<String> supplied) {
        keepsEveryField = tables.isEmpty();
        for (Table table : tables) {
            table.inputsOf(topic).forEach(input -> add(table, input));
        }
        Stream.of(required, ofFullRows, ofPartialRows)
                .forEach(fields -> fields.removeIf(name -> choices(name).stream()
                        .anyMatch(choice -> !alike(choice, supplied).isEmpty())));
    }

    /** The field, and those that can feed its column in its place. */
    List<String> choices(String field) {
        return choices.getOrDefault(field, List.of(field));
    }

    /** @throws Refusal if the inputs disagree, since they all read the one record that a row becomes */
    boolean emptyIsNull(String field) {
        long inputs = emptyIsNull.stream().filter(input -> input.test(field)).count();
        if (inputs > 0 && inputs < emptyIsNull.size()) {
            throw new Refusal("Some inputs of this topic have \"\" among their null_values and some do not, so an empty"
                    + " CSV cell would mean two things. Give it to all of them, or give them topics of their own.");
        }
        return inputs > 0;
    }

    /** Whether some field is hashed, so that no message may quote the file. */
    boolean hashes() {
        return hashes;
    }

    /** Those of the names that could be this one. One that is spelled just so is the only one. */
    static List<String> alike(String name, Collection<String> names) {
        return names.contains(name)
                ? List.of(name)
                : names.stream()
                        .filter(other -> Names.alike(name, other))
                        .distinct()
                        .toList();
    }

    /** Every field that a setting names. */
    Set<String> named() {
        return named.keySet();
    }

    Set<String> ofFullRows() {
        return ofFullRows;
    }

    Set<String> pivoted() {
        return pivoted;
    }

    Set<String> ofPartialRows() {
        return ofPartialRows;
    }

    /** The fields of keys and times. */
    Set<String> required() {
        return required;
    }

    boolean isNamed(String field) {
        return !alike(field, named()).isEmpty();
    }

    boolean isExtract() {
        return isExtract;
    }

    boolean leavesAvroNullsOpen() {
        return leavesAvroNullsOpen;
    }

    /** Whether some input reads times in another zone than UTC, so that a time without a zone must not be given one. */
    boolean hasZone() {
        return hasZone;
    }

    boolean keepsEveryField() {
        return keepsEveryField;
    }

    /** Whether an input of the topic has no {@code source}, beside other inputs of its table. */
    boolean sharesRow() {
        return sharesRow;
    }

    boolean isUsed(String field) {
        return keepsEveryField || isNamed(field);
    }

    boolean isNumber(String field) {
        return fillsOnly(field, NUMBERS);
    }

    boolean isJson(String field) {
        return fillsOnly(field, Set.of(ColumnType.Kind.JSON));
    }

    private boolean fillsOnly(String field, Set<ColumnType.Kind> kinds) {
        List<ColumnType.Kind> filled = alike(field, named()).stream()
                .flatMap(name -> name(name).stream())
                .toList();
        return !filled.isEmpty() && kinds.containsAll(filled);
    }

    private void add(Table table, Input input) {
        keepsEveryField |= table.columns().isEmpty() && input.include() == null;
        sharesRow |= input.source().equals(Sources.UNNAMED) && table.inputs().size() > 1;
        hashes |= input.hmacKey() != null;
        hasZone |= !input.timeZone().normalized().equals(ZoneOffset.UTC);
        isExtract |= input.isExtract();
        leavesAvroNullsOpen |= input.leavesAvroNullsOpen();
        List<String> nullWhenEmpty = input.fieldsOf(input.fields().keySet().stream()
                .filter(column -> input.meaning(column).nullValues().contains(""))
                .toList());
        emptyIsNull.add(field ->
                input.nullValues().contains("") || !alike(field, nullWhenEmpty).isEmpty());
        if (input.pivot() != null) {
            name(input.pivot().name());
            name(input.pivot().value());
            if (input.row() == null) {
                pivoted.add(input.pivot().value());
            }
        }
        if (input.row() != null) {
            name(input.row()).add(ColumnType.Kind.JSON);
        }
        table.key().forEach(column -> required.add(input.fieldOf(column)));
        if (input.time() != null) {
            required.add(input.time());
        }
        if (input.until() != null) {
            name(input.until());
        }
        required.forEach(this::name);
        input.sequence().forEach(field -> name(field.name()));
        input.exclude().forEach(this::name);
        for (Input.Field field : input.fields().values()) {
            field.from().forEach(this::name);
            choices.put(field.from().get(0), field.from());
        }
        input.conditions()
                .values()
                .forEach(condition -> condition.values().keySet().forEach(this::name));
        table.columns().forEach((column, type) -> input.field(column).from().forEach(field -> name(field)
                .add(type.kind())));
        Objects.requireNonNullElse(input.include(), List.<String>of()).forEach(column -> name(input.fieldOf(column)));
        expectedColumns(table, input)
                .filter(column -> !table.key().contains(column)
                        && alike(column, input.exclude()).isEmpty())
                .map(input::fieldOf)
                .filter(field -> input.format() == Input.Format.JSON
                        && input.row() == null
                        && input.pivot() == null
                        && !field.matches("\\$(timestamp|key|(key|header)\\..*)"))
                .forEach((input.hasFullRows() ? ofFullRows : ofPartialRows)::add);
    }

    /** One source among several is not expected to have the columns of the others. */
    private static Stream<String> expectedColumns(Table table, Input input) {
        if (input.include() != null) {
            return input.include().stream();
        }
        Stream<String> mapped = input.fields().keySet().stream();
        return input.source().equals(Sources.UNNAMED)
                ? Stream.concat(table.columns().keySet().stream(), mapped)
                : mapped;
    }

    private Set<ColumnType.Kind> name(String field) {
        return named.computeIfAbsent(
                StringUtils.substringAfter(field, field.startsWith("$envelope.") ? "." : ""),
                unused -> EnumSet.noneOf(ColumnType.Kind.class));
    }
}
