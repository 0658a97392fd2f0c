package dev.retcon.init;

import dev.retcon.config.ColumnType;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.text.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One table of the proposed job file. */
final class TableDraft {
    /** Fewer changes than this do not show that a column changes with nearly every record. */
    private static final int FEWEST_CHANGES = 3;

    private final List<InputDraft> inputs = new ArrayList<>();
    private final List<ColumnDraft> key = new ArrayList<>();
    private final List<ColumnDraft> values = new ArrayList<>();

    TableDraft(InputDraft lead) {
        lead.key().forEach(field -> key.add(new ColumnDraft(field.name())));
        add(lead);
    }

    void add(InputDraft input) {
        if (!inputs.isEmpty() && (input.timeType() == TimeType.NUMBER) != (lead().timeType() == TimeType.NUMBER)) {
            throw new OpenQuestion(
                    "Of " + lead().sample().label() + " and " + input.sample().label()
                            + ", one has times and the other plain numbers. Name other fields with --time, or run init for each.");
        }
        inputs.add(input);
        for (int part = 0; part < key.size(); part++) {
            key.get(part).feed(input, input.key().get(part));
        }
        for (FieldSample field : input.values()) {
            ColumnDraft column = values.stream()
                    .filter(each -> each.takes(input, field))
                    .findFirst()
                    .orElse(null);
            // Where an input has its key under another name, its field with the key's name is something else.
            if (column == null && key.stream().noneMatch(part -> part.name().equalsIgnoreCase(field.name()))) {
                column = new ColumnDraft(field.name());
                values.add(column);
            }
            if (column != null) {
                column.feed(input, field);
            }
        }
        // A feed shows its fields as they happen to change, so the widest input gives the order.
        if (inputs.stream()
                .allMatch(other -> other.values().size() <= input.values().size())) {
            Map<FieldSample, Integer> places = new HashMap<>();
            input.values().forEach(field -> places.put(field, places.size()));
            values.sort(Comparator.comparingInt(
                    column -> column.fieldOf(input).map(places::get).orElse(Integer.MAX_VALUE)));
        }
    }

    InputDraft lead() {
        return inputs.get(0);
    }

    List<InputDraft> inputs() {
        return inputs;
    }

    /** Its settings ahead of {@code inputs}, a line each. */
    List<String> settings() {
        List<String> lines = new ArrayList<>();
        lines.add("key: " + Spell.listForYaml(names(key.stream())));
        Set<TimeType> timeTypes = inputs.stream().map(InputDraft::timeType).collect(Collectors.toSet());
        if (timeTypes.size() == 1 && lead().timeType() != TimeType.TIMESTAMP) {
            lines.add("time_type: " + lead().timeType().name().toLowerCase(Locale.ROOT));
        }
        inputs.stream()
                .flatMap(input -> input.openEnd().stream())
                .findFirst()
                .ifPresent(end -> lines.add("open_end: " + end));
        lines.add("columns:");
        for (ColumnDraft column : columns().toList()) {
            ColumnType type = column.type();
            lines.add("  " + Spell.forYaml(column.name()) + ": " + type
                    + (column.isKnown() ? "" : " # no sample has a value"));
        }
        List<String> restless = restless();
        if (!restless.isEmpty()) {
            lines.add("# track_except: " + Spell.listForYaml(restless)
                    + " # these change with nearly every record, and need not open versions");
        }
        return lines;
    }

    /** The settings that fit an input to the table's columns. */
    List<String> mapping(InputDraft input) {
        List<String> lines = new ArrayList<>();
        String renamed = columns()
                .flatMap(column -> column.fieldOf(input).stream()
                        .filter(field -> !Names.alike(field.name(), column.name()))
                        .map(field -> Spell.forYaml(column.name()) + ": " + Spell.forYaml(field.name())))
                .collect(Collectors.joining(", "));
        if (!renamed.isEmpty()) {
            lines.add("fields: {" + renamed + "}");
        }
        // An input's time also feeds the column that another input has of that name.
        List<String> fed = names(values.stream()
                .filter(column -> column.fieldOf(input).isPresent()
                        || input.sample().find(column.name()).isPresent()));
        if (input.hasFullRows() && fed.size() < values.size()) {
            lines.add("include: " + Spell.listForYaml(fed) + " # so that its rows do not clear the other columns");
        }
        return lines;
    }

    /** If all columns seem restless, the samples are just short. */
    private List<String> restless() {
        Set<FieldSample> changing = inputs.stream()
                .flatMap(input -> input.sample().restless(input.key(), FEWEST_CHANGES).stream())
                .collect(Collectors.toSet());
        List<String> names = names(values.stream().filter(column -> inputs.stream()
                .flatMap(input -> column.fieldOf(input).stream())
                .anyMatch(field -> changing.contains(field) || field.has(NameHint.BOOKKEEPING))));
        return names.size() < values.size() ? names : List.of();
    }

    private Stream<ColumnDraft> columns() {
        return Stream.concat(key.stream(), values.stream());
    }

    private static List<String> names(Stream<ColumnDraft> columns) {
        return columns.map(ColumnDraft::name).toList();
    }
}
