package dev.retcon.config.file;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.Input;
import dev.retcon.config.KafkaSettings;
import dev.retcon.config.crm.HubSpotObjects;
import dev.retcon.config.secret.Secret;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.rules.Sources;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one input of a table. */
final class InputSection {
    private static final String NO_CLOCK = "is not for time_type: number, whose times cannot be compared with a clock.";
    private static final Duration DEFAULT_MAX_FUTURE = Duration.ofDays(1);

    private static final Duration DEBEZIUM_SEQUENCE_WINS = Duration.ofDays(1);

    private enum Radix {
        HEX
    }

    private final Section input;
    private final Columns columns;
    private final TimeType timeType;

    /** Null where the setting is wrong: then it is not known what else the input needs. */
    private final Input.@Nullable Format format;

    InputSection(Setting setting, Columns columns, TimeType timeType) {
        this.input = new Section(setting, Section.Kind.INPUT);
        this.columns = columns;
        this.timeType = timeType;
        Setting given = input.get("format");
        this.format = given.isGiven() ? given.oneOf(Input.Format.class) : Input.Format.JSON;
    }

    Input.Format format() {
        return requireNonNullElse(format, Input.Format.JSON);
    }

    Setting onlyWhen() {
        return input.get("only_when");
    }

    /** The other formats know whether their rows are whole. */
    void requireRows() {
        if (format == Input.Format.JSON && !input.get("pivot").isGiven()) {
            input.require("rows", "the inputs differ in format, so say whether these rows are full or partial");
        }
    }

    Input read(TopicNames topics, List<Input> earlier, KafkaSettings kafka) {
        String topic = topics.input(input.require("topic", "the Kafka topic to read"));
        Input.Rows rows = rows();
        long ordinal =
                earlier.stream().filter(other -> other.topic().equals(topic)).count();
        FieldsSection fields = new FieldsSection(input.get("fields"), columns);
        Input.Future future = future();
        return new Input(
                new InputId(topic, (int) ordinal),
                requireNonNullElse(input.get("source").text(), Sources.UNNAMED),
                format(),
                object(),
                time(rows),
                input.get("time_unit").as("s, ms, us or ns", Values::timeUnit),
                requireNonNullElse(
                        input.get("time_zone").as("a zone such as Europe/Paris, UTC or +02:00", Values::zone),
                        ZoneOffset.UTC),
                timeFormats(),
                future,
                duration(input.get("max_future"), future == Input.Future.WAIT ? null : DEFAULT_MAX_FUTURE),
                sequence(),
                sequenceWins(),
                rows,
                scope(rows),
                until(rows),
                untilPlus(),
                input.get("nulls").oneOf(Input.Nulls.class),
                row(),
                pivot(rows, fields),
                FieldsSection.nullValues(input),
                fields.sources(),
                fields.meanings(),
                hmacKey(fields, kafka),
                include(),
                input.get("exclude").names(),
                condition("delete_when"),
                condition("restore_when"),
                condition("erase_when"),
                condition("truncate_when"),
                condition("only_when"),
                input.get("tombstones").oneOf(Input.Tombstones.SKIP),
                input.get("merged_into").text());
    }

    private @Nullable String object() {
        if (format == Input.Format.SALESFORCE || format == Input.Format.HUBSPOT) {
            Setting object = input.require("object", "the object to keep, such as Account or contact");
            return format == Input.Format.HUBSPOT
                    ? object.as(HubSpotObjects.WANTED, HubSpotObjects::ifKnown)
                    : object.text();
        }
        if (format != null && input.get("object").isGiven()) {
            input.get("object").fault("is only for the formats salesforce and hubspot. Filter others with only_when.");
        }
        return null;
    }

    private Input.@Nullable Rows rows() {
        Input.Rows rows = input.get("rows").oneOf(Input.Rows.class);
        if (rows != Input.Rows.EXTRACT) {
            return rows == null && input.get("pivot").isGiven() ? Input.Rows.PARTIAL : rows;
        }
        if (format() != Input.Format.JSON) {
            input.get("rows").fault("extract is only for format: json, which also reads CSV files.");
        }
        for (String name : List.of("until", "sequence_wins", "truncate_when")) {
            if (input.get(name).isGiven()) {
                input.get(name)
                        .fault("cannot be combined with rows: extract. Give such records an input of their own.");
            }
        }
        if ("wait".equalsIgnoreCase(input.get("future").text())) {
            input.get("future")
                    .fault(
                            "wait cannot be combined with rows: extract, which tells what a source held when it was taken.");
        }
        return rows;
    }

    private @Nullable String time(Input.@Nullable Rows rows) {
        return format == Input.Format.JSON && rows != Input.Rows.EXTRACT
                ? input.require("time", "the field that says when the change happened")
                        .text()
                : input.get("time").text();
    }

    private List<String> timeFormats() {
        return input.get("time_format").items().stream()
                .map(item -> item.as("a java.time pattern such as dd/MM/yyyy HH:mm:ss", Values::timePattern))
                .filter(Objects::nonNull)
                .toList();
    }

    private Input.Future future() {
        Input.Future future = input.get("future").oneOf(Input.Future.REJECT);
        if (future == Input.Future.WAIT && timeType == TimeType.NUMBER) {
            input.get("future").fault(NO_CLOCK);
        }
        return future;
    }

    private List<Input.SequenceField> sequence() {
        Setting setting = input.get("sequence");
        List<Input.SequenceField> sequence = new ArrayList<>();
        for (Setting item : setting.items()) {
            if (item.isMap()) {
                Section entry = new Section(item, Section.Kind.SEQUENCE);
                String field =
                        entry.require("field", "the name of a source field").text();
                sequence.add(new Input.SequenceField(
                        requireNonNullElse(field, ""), entry.get("as").oneOf(Radix.class) != null));
            } else if (item.isGiven() && !item.isList()) {
                item.names().forEach(name -> sequence.add(new Input.SequenceField(name, false)));
            } else {
                item.expected("a name");
            }
        }
        if (sequence.stream().distinct().count() < sequence.size()) {
            setting.fault("lists a name twice.");
        }
        return List.copyOf(sequence);
    }

    /** Only the database's own clock is overruled unasked: a time that the user names may be backdated on purpose. */
    private @Nullable Duration sequenceWins() {
        Setting setting = input.get("sequence_wins");
        boolean imports = input.get("until").isGiven();
        boolean byDatabaseClock =
                format == Input.Format.DEBEZIUM && !input.get("time").isGiven() && !imports;
        Duration duration = duration(setting, byDatabaseClock ? DEBEZIUM_SEQUENCE_WINS : null);
        boolean lacksSequence = (format == Input.Format.JSON || format == Input.Format.HUBSPOT)
                && !input.get("sequence").isGiven();
        if (duration != null && lacksSequence) {
            setting.fault("needs sequence: the fields that give the source's own order.");
        } else if (duration != null && imports) {
            setting.fault("cannot be combined with until, whose rows keep the times that they have.");
        }
        return duration;
    }

    /** Null for none, which is all that a table of numbers can have. */
    private @Nullable Duration duration(Setting setting, @Nullable Duration fallback) {
        if (!setting.isGiven()) {
            return timeType == TimeType.NUMBER ? null : fallback;
        }
        String text = setting.text();
        if (text == null || text.equalsIgnoreCase("none")) {
            return null;
        }
        if (timeType == TimeType.NUMBER) {
            setting.fault(NO_CLOCK);
        }
        return setting.as("a duration such as 1d or 12h, or none", Values::duration);
    }

    private @Nullable String until(Input.@Nullable Rows rows) {
        Setting until = input.get("until");
        boolean full = rows == null ? format == Input.Format.DEBEZIUM : rows != Input.Rows.PARTIAL;
        if (until.isGiven() && !full) {
            until.fault("needs rows: full, because only a whole row has an end.");
        }
        return until.text();
    }

    private Input.@Nullable Span untilPlus() {
        Setting setting = input.get("until_plus");
        if (setting.isGiven() && !input.get("until").isGiven()) {
            setting.fault("needs until: the field that holds a row's end.");
        }
        return setting.as(
                timeType == TimeType.NUMBER ? "a whole number such as 1" : "a duration such as 1ms or 1d",
                text -> Values.span(text, timeType));
    }

    private @Nullable String row() {
        Setting row = input.get("row");
        if (row.isGiven() && format() != Input.Format.JSON) {
            row.fault("is only for format: json. The other formats know where their rows are.");
        }
        return row.text();
    }

    private Input.@Nullable Pivot pivot(Input.@Nullable Rows rows, FieldsSection fields) {
        Setting setting = input.get("pivot");
        if (!setting.isGiven()) {
            return null;
        }
        if (format() != Input.Format.JSON || rows != Input.Rows.PARTIAL) {
            setting.fault("is only for partial rows of format: json, since each record sets one column.");
        }
        Section pivot = new Section(setting, Section.Kind.PIVOT);
        String name =
                pivot.require("name", "the field that names what has changed").text();
        String value =
                pivot.require("value", "the field that holds its new value").text();
        if (name == null || value == null) {
            return null;
        }
        if (fields.hashes(value, row())) {
            setting.fault("its value cannot be hashed as " + value + ". Under fields, hash it by each name that " + name
                    + " gives it.");
        }
        return new Input.Pivot(name, value);
    }

    private @Nullable Secret hmacKey(FieldsSection fields, KafkaSettings kafka) {
        if (fields.sources().values().stream().noneMatch(Input.Field::isHashed)) {
            if (input.get("hmac_key").isGiven()) {
                input.get("hmac_key").fault("no column is hashed with it. Put apply: [hmac] on one under fields.");
            }
            return null;
        }
        for (Input.SequenceField ordering : sequence()) {
            if (fields.hashes(ordering.name(), row())) {
                input.get("sequence").fault("names a hashed field, whose clear value the state would then hold.");
            }
        }
        String key = input.require("hmac_key", "the secret for hmac").text();
        return key == null ? null : new Secret("hmac_key", key, kafka.providers());
    }

    /**
     * Refuses two secrets for one column, which would give one value two hashes. References to a config provider pass,
     * since two of them may give one secret.
     */
    void requireSameSecret(Input read, Input earlier) {
        Secret own = read.hmacKey();
        Secret other = earlier.hmacKey();
        if (own == null || other == null || !own.plainlyDiffersFrom(other)) {
            return;
        }
        for (String column : read.fields().keySet()) {
            if (read.field(column).isHashed() && earlier.field(column).isHashed()) {
                input.get("hmac_key")
                        .fault("differs from that of the input " + earlier.id() + ", which also hashes " + column
                                + ". Give both the same secret.");
            }
        }
    }

    private @Nullable List<String> include() {
        Setting include = input.get("include");
        return include.isGiven()
                ? include.names().stream()
                        .map(name -> columns.resolve(name, include))
                        .distinct()
                        .toList()
                : null;
    }

    private Input.@Nullable Condition condition(String name) {
        return ConditionSection.read(input.get(name), FieldsSection.nullValues(input));
    }

    private List<String> scope(Input.@Nullable Rows rows) {
        Setting scope = input.get("scope");
        if (scope.isGiven() && rows != Input.Rows.EXTRACT) {
            scope.fault("is only for rows: extract, since it says which keys an extract may end.");
        }
        List<String> names =
                scope.names().stream().map(name -> columns.resolve(name, scope)).toList();
        names.stream()
                .filter(name -> !columns.key().contains(name))
                .forEach(
                        name -> scope.fault(
                                name
                                        + " is no key column. A row that moved to another value would be ended by the old one's extract. Add it to key."));
        return columns.key().stream().filter(names::contains).toList();
    }
}
