package dev.retcon.init;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.engine.model.TimeType;
import dev.retcon.input.format.Recognized;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One input of the proposed job file. */
final class InputDraft {
    private static final String STREAM_ACTION = "METADATA$ACTION";

    private final Sample sample;
    private final List<FieldSample> key;
    private final @Nullable FieldSample time;
    private final @Nullable FieldSample until;
    private final @Nullable FieldSample deleteMark;
    private final TimeSample.@Nullable Order order;
    private final List<String> timeFormats;

    /** @param lead the first input of its table; null for that one */
    InputDraft(Sample sample, GivenAnswers answers, @Nullable InputDraft lead) {
        this.sample = sample;
        time = sample.isPlain() ? TimeChoice.of(sample, answers.time()) : null;
        key = KeyChoice.of(sample, time, answers.key(), lead);
        until = time == null ? null : TimeChoice.until(sample, time);
        deleteMark = sample.fields().stream()
                .filter(field -> sample.isPlain() && !field.valuesForDelete().isEmpty())
                .findFirst()
                .orElse(null);
        order = order();
        timeFormats = order == null ? answers.timeFormats() : formats(order);
        if (isExtract() && sample.repeats(key) && !answers.time().contains(GivenAnswers.NO_TIME)) {
            throw new OpenQuestion(
                    sample.label()
                            + " has several rows for one key, and no field that gives their time. Name that field with --time, or add one with --set FIELD=TIME. If the key has more parts, give --key for each.");
        }
    }

    /** Snowflake adds these fields to the rows of a stream. */
    static boolean isOfStream(FieldSample field) {
        return field.name().startsWith("METADATA$");
    }

    /** Whether dates start with the day or the month. Null where none does, or columns contradict each other. */
    private TimeSample.@Nullable Order order() {
        List<FieldSample> dates = sample.fields().stream()
                .filter(field -> field.times().needsFormat())
                .toList();
        List<TimeSample.Order> fitting = orders(dates);
        if (fitting.isEmpty() && time != null && time.times().needsFormat()) {
            fitting = orders(List.of(time));
        }
        if (!dates.isEmpty() && fitting.size() > 1) {
            String choices = fitting.stream()
                    .map(each -> formats(each).stream()
                            .map(format -> "--time-format " + Spell.forShell(format))
                            .collect(Collectors.joining(" ")))
                    .collect(Collectors.joining(" if the day does, or "));
            throw new OpenQuestion("In " + OpenQuestion.listed(dates) + " of " + sample.label()
                    + ", does the day or the month come first? Give " + choices + " if the month does.");
        }
        return dates.isEmpty() || fitting.isEmpty() ? null : fitting.get(0);
    }

    private static List<TimeSample.Order> orders(List<FieldSample> dates) {
        return Stream.of(TimeSample.Order.values())
                .filter(each -> dates.stream().allMatch(field -> field.times().formats(each) != null))
                .toList();
    }

    private List<String> formats(TimeSample.Order wanted) {
        return sample.fields().stream()
                .map(FieldSample::times)
                .filter(TimeSample::needsFormat)
                .flatMap(times -> Objects.requireNonNullElse(times.formats(wanted), Set.<String>of()).stream())
                .distinct()
                .toList();
    }

    /** The fields that feed a column outside the key. */
    List<FieldSample> values() {
        return sample.fields().stream()
                .filter(field -> !key.contains(field)
                        && !field.equals(time)
                        && !field.equals(until)
                        && !field.equals(deleteMark))
                .filter(field -> !isOfStream(field)
                        && !field.name().isBlank()
                        && !field.name().startsWith("$"))
                // These say how dbt stored a version, and the version's own times replace them.
                .filter(field ->
                        until == null || !field.name().toLowerCase(Locale.ROOT).startsWith("dbt_"))
                .toList();
    }

    Set<ColumnType.Kind> fittingTypes(FieldSample field) {
        return field.fittingTypes(sample.kind().format(), order);
    }

    /** CSV and HubSpot have only text, so there a number's quotes say nothing. */
    boolean sendsOnlyText() {
        return sample.header() != null || sample.kind().format() == Input.Format.HUBSPOT;
    }

    TimeType timeType() {
        if (time == null) {
            return TimeType.TIMESTAMP;
        }
        if (!TimeChoice.isOnClock(time)) {
            return TimeType.NUMBER;
        }
        boolean days = time.times().isSpelled()
                && !time.times().hasTimeOfDay()
                && (until == null || !until.times().hasTimeOfDay());
        return days ? TimeType.DATE : TimeType.TIMESTAMP;
    }

    /** The end that marks a row as still open, where the rows have one. */
    Optional<Instant> openEnd() {
        return Optional.ofNullable(until)
                .map(field -> field.times().latest())
                .filter(end -> end.isAfter(Instant.parse("2999-01-01T00:00:00Z")));
    }

    boolean isExtract() {
        return sample.isPlain() && time == null;
    }

    /** Whether its rows would clear the columns that they lack. */
    boolean hasFullRows() {
        if (!sample.isPlain() || sample.isFieldHistory()) {
            return sample.kind().format() == Input.Format.DEBEZIUM;
        }
        return time == null
                || until != null
                || sample.find(STREAM_ACTION).isPresent()
                || sample.hasWholeRows()
                || (sample.header() != null && !sample.repeats(key));
    }

    /** Its settings after {@code topic}, a line each. */
    List<String> settings(boolean sharesTopic, Instant now) {
        List<String> lines = new ArrayList<>();
        Recognized kind = sample.kind();
        if (sample.isPlain()) {
            addTimesAndRows(lines, now);
        } else {
            lines.add("format: " + kind.format().name().toLowerCase(Locale.ROOT));
        }
        if (kind.format() == Input.Format.DEBEZIUM && sharesTopic) {
            lines.add("only_when: {$envelope.source.table: " + Spell.forYaml(kind.object()) + "}");
        } else if (kind.format() == Input.Format.SALESFORCE || kind.format() == Input.Format.HUBSPOT) {
            lines.add("object: " + Spell.forYaml(kind.object()));
        }
        if (!timeFormats.isEmpty()) {
            lines.add("time_format: "
                    + (timeFormats.size() == 1 ? Spell.forYaml(timeFormats.get(0)) : Spell.listForYaml(timeFormats)));
        }
        if (sample.fields().stream().anyMatch(field -> field.times().lacksZone())) {
            lines.add("# time_zone: Europe/Paris # without this, times that name no zone are in UTC");
        }
        if (sample.find(STREAM_ACTION).isPresent()) {
            lines.add("sequence: " + STREAM_ACTION + " # an update is a DELETE and then an INSERT");
        }
        if (deleteMark != null) {
            lines.add("delete_when: {" + Spell.forYaml(deleteMark.name()) + ": ["
                    + String.join(", ", deleteMark.valuesForDelete()) + "]}");
        }
        return lines;
    }

    private void addTimesAndRows(List<String> lines, Instant now) {
        if (time == null) {
            lines.add("rows: extract # each file is a full export, and a key that it lacks is deleted");
            return;
        }
        lines.add("time: " + Spell.forYaml(time.name()) + " # when the change happened");
        if (until != null) {
            lines.add("until: " + Spell.forYaml(until.name()));
        }
        Instant latest = until == null || openEnd().isPresent()
                ? time.times().latest()
                : Collections.max(List.of(time.times().latest(), until.times().latest()));
        if (timeType() != TimeType.NUMBER && latest.isAfter(now.plus(Duration.ofDays(1)))) {
            lines.add("future: wait # some changes are dated ahead, and count when their time comes");
        }
        if (sample.isFieldHistory()) {
            lines.add(FieldHistory.SETTING);
            return;
        }
        String gap = sample.header() == null ? "a missing field" : "an empty cell";
        lines.add(
                hasFullRows()
                        ? "rows: full # " + gap + " clears its column; with partial, it would leave it unchanged"
                        : "rows: partial # " + gap + " leaves its column unchanged; with full, it would clear it");
    }

    /** What its rows are about: the source's object, or else the name of the first file without its numbers. */
    String subject() {
        if (!sample.kind().object().isEmpty()) {
            return sample.kind().object();
        }
        return new File(sample.files().get(0))
                .getName()
                .replaceFirst("\\..*", "")
                .replaceAll("^[\\d_ -]+|[\\d_ -]+$", "");
    }

    Sample sample() {
        return sample;
    }

    List<FieldSample> key() {
        return key;
    }
}
