package dev.retcon.config.file;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.config.KafkaSettings;
import dev.retcon.config.Output;
import dev.retcon.config.Output.Schema;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.RegistrySettings;
import dev.retcon.config.Table;
import dev.retcon.config.crm.Envelope;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.rules.Extras;
import dev.retcon.engine.rules.KeepWhen;
import dev.retcon.engine.rules.Match;
import dev.retcon.engine.rules.Reach;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import dev.retcon.engine.text.JsonText;
import dev.retcon.engine.text.Names;
import dev.retcon.engine.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one table of a job file. */
final class TableSection {
    private static final int DEFAULT_MAX_ROW_BYTES = 1_000_000;

    private final String name;
    private final Section table;
    private final TopicNames topics;
    private final boolean lineage;
    private final Columns columns;
    private final TimeType timeType;
    private final @Nullable RegistrySettings registry;

    TableSection(String name, Setting setting, TopicNames topics, @Nullable RegistrySettings registry) {
        this.name = name;
        this.registry = registry;
        this.table = new Section(setting, Section.Kind.TABLE);
        this.topics = topics;
        this.lineage = table.get("lineage").isTrue();
        this.columns = new Columns(table, lineage);
        this.timeType = table.get("time_type").oneOf(TimeType.TIMESTAMP);
    }

    Table read(String jobName, KafkaSettings kafka) {
        List<Input> inputs = inputs(kafka);
        Rules rules = rules(inputs);
        return new Table(
                name,
                columns.key(),
                columns.types(),
                timeType,
                rules,
                openEnd(rules),
                columns.ownNames(),
                lineage,
                requireNonNullElse(
                        table.get("max_row_bytes").as("a number of bytes, such as 1000000", Values::byteCount),
                        DEFAULT_MAX_ROW_BYTES),
                inputs,
                outputs(jobName + "." + name),
                registry);
    }

    private Rules rules(List<Input> inputs) {
        Setting track = table.get("track");
        Setting trackExcept = table.get("track_except");
        if (track.isGiven() && trackExcept.isGiven()) {
            trackExcept.fault("cannot be combined with track. Keep one of them.");
        }
        Setting list = track.isGiven() ? track : trackExcept;
        Set<String> listed = list.names().stream()
                .map(column -> columns.resolve(column, list))
                .collect(Collectors.toSet());
        Map<InputId, Reach> reaches = new HashMap<>();
        for (Input input : inputs) {
            if (input.sequenceWins() != null) {
                reaches.put(input.id(), new Reach(input.sequenceWins(), timeType, input.timeZone()));
            }
        }
        return new Rules(
                track.isGiven() ? Rules.Tracking.ONLY_LISTED : Rules.Tracking.ALL_BUT_LISTED,
                listed,
                table.get("new_version").oneOf(Rules.NewVersion.ON_CHANGE),
                table.get("valid_to").oneOf(Rules.ValidTo.NEXT_START),
                reaches,
                inputs.stream()
                        .filter(input -> input.future() == Input.Future.WAIT)
                        .collect(Collectors.toMap(Input::id, input -> new Rules.Wait(timeType, input.timeZone()))),
                sources(inputs),
                keepWhen(),
                inputs.stream()
                        .filter(Input::isExtract)
                        .collect(Collectors.toMap(
                                Input::id,
                                input -> input.time() == null ? Rules.ExtractRows.UNDATED : Rules.ExtractRows.DATED)),
                inputs.stream()
                        .filter(input -> input.include() != null)
                        .map(Input::id)
                        .collect(Collectors.toSet()),
                extras(track.isGiven() ? listed : Set.of()));
    }

    private Extras extras(Set<String> tracked) {
        Setting setting = table.get("keep_first");
        Set<String> keepFirst = setting.names().stream()
                .map(column -> columns.resolve(column, setting))
                .collect(Collectors.toSet());
        for (String column : keepFirst) {
            if (tracked.stream().anyMatch(name -> Rules.isSpelling(name, column))) {
                setting.fault(column + " is under track, so each new value opens a version. Take it out of one list.");
            } else if (columns.key().contains(column)) {
                setting.fault(column + " is a key column, which never changes.");
            }
        }
        return OwnColumn.extras(columns.ownNames().keySet(), keepFirst);
    }

    private KeepWhen keepWhen() {
        Setting setting = table.get("keep_when");
        Input.Condition condition = ConditionSection.read(setting, List.of());
        if (condition == null) {
            return KeepWhen.ALWAYS;
        }
        Map<String, Match> matches = new HashMap<>();
        condition.values().forEach((name, texts) -> {
            String column = columns.key().stream()
                    .filter(key -> Rules.isSpelling(name, key))
                    .findFirst()
                    .orElseGet(() -> columns.resolve(name, setting));
            ColumnType type = columns.types().get(column);
            matches.put(column, new Match(texts, condition.negated().contains(name), type != null && type.takesText()));
        });
        return new KeepWhen(columns.key(), matches);
    }

    private Sources sources(List<Input> inputs) {
        List<String> names = inputs.stream().map(Input::source).toList();
        Map<String, List<String>> prefer = new HashMap<>();
        table.get("prefer").entries("a map of column: [sources]").forEach((given, order) -> {
            String column = columns.resolve(given, order);
            if (columns.key().contains(column)) {
                order.fault("is a key column, which all sources have alike.");
            } else if (!order.isGiven()) {
                order.expected("one or more sources");
            } else if (prefer.put(column, sourcesIn(order, names)) != null) {
                order.fault("this column already has an order.");
            }
        });
        return new Sources(
                names,
                inputs.stream().collect(Collectors.toMap(Input::id, Input::source)),
                prefer,
                Set.copyOf(sourcesIn(table.get("present_in"), names)));
    }

    private static List<String> sourcesIn(Setting list, List<String> sources) {
        List<String> known = sources.stream()
                .filter(source -> !source.equals(Sources.UNNAMED))
                .toList();
        List<String> listed = nonEmpty(list).isEmpty() ? List.of() : list.names();
        for (String source : listed) {
            if (!known.contains(source)) {
                list.fault("no input has source: " + source + "."
                        + (known.isEmpty() ? "" : " The nearest is " + Spelling.nearest(source, known) + "."));
            }
        }
        return listed;
    }

    private @Nullable Long openEnd(Rules rules) {
        Setting openEnd = table.get("open_end");
        if (openEnd.isGiven() && rules.validTo() == Rules.ValidTo.LAST_SEEN) {
            openEnd.fault("cannot be combined with valid_to: last_seen, where no version has an open end.");
        }
        String what = timeType == TimeType.NUMBER ? "a whole number, such as 9999" : "a time such as 9999-12-31";
        return openEnd.as(what, text -> Values.time(text, timeType));
    }

    private List<Input> inputs(KafkaSettings kafka) {
        Setting setting = table.require("inputs", "one or more topics to read");
        List<InputSection> readers = nonEmpty(setting).stream()
                .map(input -> new InputSection(input, columns, timeType))
                .toList();
        if (readers.stream().map(InputSection::format).distinct().count() > 1) {
            table.require("columns", "the inputs differ in format, so their values must be brought to one type");
            readers.forEach(InputSection::requireRows);
        }
        List<Input> inputs = new ArrayList<>();
        for (InputSection reader : readers) {
            Input input = reader.read(topics, inputs, kafka);
            inputs.forEach(earlier -> reader.requireSameSecret(input, earlier));
            checkFilter(input, reader.onlyWhen());
            inputs.add(input);
        }
        return List.copyOf(inputs);
    }

    /** A CRM's update holds only what changed, so a condition on a column would skip nearly all of them. */
    private void checkFilter(Input input, Setting onlyWhen) {
        Envelope envelope =
                switch (input.format()) {
                    case HUBSPOT -> Envelope.HUBSPOT;
                    case SALESFORCE -> input.hasFullRows() ? null : Envelope.SALESFORCE;
                    case JSON, DEBEZIUM -> null;
                };
        if (envelope == null || input.onlyWhen() == null) {
            return;
        }
        for (String field : input.onlyWhen().values().keySet()) {
            if (!envelope.has(field)
                    && input.fieldsOf(columns.key()).stream().noneMatch(key -> Names.alike(key, field))) {
                onlyWhen.fault("would skip every update that leaves " + field + " unchanged, because an update holds"
                        + " only what changed. Put this condition under the table's keep_when. If the field belongs"
                        + " to the envelope, write $envelope." + field + ".");
            }
        }
    }

    private List<Output> outputs(String prefix) {
        Setting setting = table.get("outputs");
        if (setting.isGiven()) {
            return nonEmpty(setting).stream()
                    .map(output -> output(new Section(output, Section.Kind.OUTPUT), prefix))
                    .toList();
        }
        return List.of(
                output(setting, prefix, Output.Rows.HISTORY, Output.Style.UPSERT, Schema.NONE),
                output(setting, prefix, Output.Rows.HISTORY, Output.Style.RETRACT, Schema.NONE),
                output(setting, prefix, Output.Rows.CURRENT, Output.Style.UPSERT, Schema.NONE));
    }

    private Output output(Section output, String prefix) {
        return output(
                output.get("topic"),
                prefix,
                output.require("rows", "history or current").oneOf(Output.Rows.HISTORY),
                output.get("style").oneOf(Output.Style.UPSERT),
                schema(output.get("schema")));
    }

    private Schema schema(Setting setting) {
        Schema schema = setting.oneOf(Schema.NONE);
        if (schema != Schema.NONE && !table.get("columns").isGiven()) {
            setting.fault(schema.name().toLowerCase(Locale.ROOT) + " needs the table's columns, to know their types.");
        }
        if (schema == Schema.AVRO && registry == null) {
            setting.fault("avro needs the job's schema_registry.");
        }
        Stream.concat(columns.types().keySet().stream(), columns.ownNames().values().stream())
                .filter(column -> schema == Schema.AVRO && !column.matches("[A-Za-z_]\\w*"))
                .forEach(column -> setting.fault("Avro has no name such as " + JsonText.quote(column)
                        + ". Name the column with A to Z, _ and digits, but no digit first, and feed it with fields."));
        return schema;
    }

    private Output output(Setting topic, String prefix, Output.Rows rows, Output.Style style, Schema schema) {
        String suffix =
                switch (rows) {
                    case HISTORY -> style == Output.Style.UPSERT ? ".history" : ".changes";
                    case CURRENT -> style == Output.Style.UPSERT ? ".current" : ".current.changes";
                };
        return new Output(topics.written(topic, prefix + suffix, "an output of " + name), rows, style, schema);
    }

    private static List<Setting> nonEmpty(Setting list) {
        List<Setting> items = list.items();
        if (list.isGiven() && items.isEmpty()) {
            list.fault("needs at least one entry.");
        }
        return items;
    }
}
