package dev.retcon.config;

import dev.retcon.config.secret.Secret;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.rules.Sources;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One topic that a table reads, and how.
 *
 * @param source the system that it speaks for, or {@link Sources#UNNAMED}
 * @param time null where the format supplies it
 * @param timeFormats patterns, which are tried in order
 * @param maxFuture null for no limit
 * @param sequence empty where there is none, or the format supplies it
 * @param sequenceWins null for none
 * @param rows null where the job file does not say: the format decides, and plain JSON is partial
 * @param untilPlus null where {@code until} holds the first time at which a row no longer counts
 * @param statedNulls null where the job file does not say
 * @param scope the key columns within whose values an extract ends keys; empty for all keys
 * @param row the member that holds the row or rows; null where the record is the row
 * @param pivot null unless each row is the name and the value of one field
 * @param fields by column
 * @param meanings by column, for those whose entry in {@code fields} gives one
 * @param hmacKey null unless some column is hashed
 * @param include the only columns that it feeds, beside the key; null for all
 * @param mergedInto the field that holds the id of the key into which a record's own was merged
 */
public record Input(
        InputId id,
        String source,
        Format format,
        @Nullable String object,
        @Nullable String time,
        @Nullable TimeUnit timeUnit,
        ZoneId timeZone,
        List<String> timeFormats,
        Future future,
        @Nullable Duration maxFuture,
        List<SequenceField> sequence,
        @Nullable Duration sequenceWins,
        @Nullable Rows rows,
        List<String> scope,
        @Nullable String until,
        @Nullable Span untilPlus,
        @Nullable Nulls statedNulls,
        @Nullable String row,
        @Nullable Pivot pivot,
        List<String> nullValues,
        Map<String, Field> fields,
        Map<String, Meaning> meanings,
        @Nullable Secret hmacKey,
        @Nullable List<String> include,
        List<String> exclude,
        @Nullable Condition deleteWhen,
        @Nullable Condition restoreWhen,
        @Nullable Condition eraseWhen,
        @Nullable Condition truncateWhen,
        @Nullable Condition onlyWhen,
        Tombstones tombstones,
        @Nullable String mergedInto)
        implements Serializable {
    private static final Pattern USUAL_PREFIX = prefixOf("after|before|propertyChanges");

    /** What to tell the author of an input that {@link #leavesAvroNullsOpen}. */
    public static final String AVRO_NULLS_ADVICE =
            "Set rows: full if each record is a whole row, nulls: ignore if a null"
                    + " means unchanged, or nulls: clear if it clears its column.";

    /** The name of an element of {@code row} that is no object. */
    public static final String PLAIN_ROW = "$row";

    public String topic() {
        return id.topic();
    }

    public boolean isExtract() {
        return rows == Rows.EXTRACT;
    }

    public Nulls nulls() {
        return statedNulls == null ? Nulls.CLEAR : statedNulls;
    }

    /** Avro cannot leave a field out, so its null may mean cleared or unchanged. Only the job file can say which. */
    public boolean leavesAvroNullsOpen() {
        return format == Format.JSON && rows == null && statedNulls == null;
    }

    /** Whether the job file says that its rows are whole. */
    public boolean hasFullRows() {
        return rows == Rows.FULL || isExtract();
    }

    /** Whether a record of it can end keys that it does not name. */
    public boolean mayClose() {
        return isExtract() || truncateWhen != null || format == Format.DEBEZIUM;
    }

    public boolean feeds(String column) {
        return include == null || include.contains(column);
    }

    /** Where a column's value comes from. */
    public Field field(String column) {
        return fields.getOrDefault(column, new Field(List.of(column), List.of()));
    }

    public Meaning meaning(String column) {
        return meanings.getOrDefault(column, Meaning.AS_SENT);
    }

    /** Whether a column may get another value than the one that was sent. */
    public boolean cleans(String column) {
        return !field(column).apply().isEmpty() || meaning(column).changesValues();
    }

    /** The first source field of a column. */
    public String fieldOf(String column) {
        return field(column).from().get(0);
    }

    /** All the source fields of some columns. */
    public List<String> fieldsOf(List<String> columns) {
        return columns.stream().flatMap(column -> field(column).from().stream()).toList();
    }

    /** What a row calls a source field that is named from outside it, such as {@code after.email} or {@code $key.email}. */
    public static String nameInRow(String source, @Nullable String row) {
        Pattern prefix = row == null ? USUAL_PREFIX : prefixOf(Pattern.quote(row) + "|after|before");
        return prefix.matcher(source).replaceFirst("");
    }

    private static Pattern prefixOf(String members) {
        return Pattern.compile("^(\\$(envelope|key|header)\\.)?((?iu:" + members + ")\\.)?");
    }

    /** Each condition that is set, by the name of its setting. */
    public Map<String, Condition> conditions() {
        Map<String, Condition> conditions = new LinkedHashMap<>();
        conditions.computeIfAbsent("only_when", name -> onlyWhen);
        conditions.computeIfAbsent("truncate_when", name -> truncateWhen);
        conditions.computeIfAbsent("erase_when", name -> eraseWhen);
        conditions.computeIfAbsent("delete_when", name -> deleteWhen);
        conditions.computeIfAbsent("restore_when", name -> restoreWhen);
        return conditions;
    }

    /**
     * One entry of {@code sequence}.
     *
     * @param hex whether its values are hexadecimal numbers
     */
    public record SequenceField(String name, boolean hex) implements Serializable {}

    /**
     * One entry of {@code fields}.
     *
     * @param from source fields, of which the first that a record has counts
     */
    public record Field(List<String> from, List<Cleaning> apply) implements Serializable {
        public boolean isHashed() {
            return apply.contains(Cleaning.HMAC);
        }
    }

    /**
     * What an entry of {@code fields} says of its column's values.
     *
     * @param map the replacement of each listed value
     * @param nullValues beside those of the input
     * @param nulls null where the input's setting holds
     */
    public record Meaning(
            Map<String, String> map,
            List<String> nullValues,
            @Nullable Nulls nulls) implements Serializable {
        public static final Meaning AS_SENT = new Meaning(Map.of(), List.of(), null);

        boolean changesValues() {
            return !map.isEmpty() || !nullValues.isEmpty();
        }
    }

    /** The two fields of a record that hold the name and the value of the one field that has changed. */
    public record Pivot(String name, String value) implements Serializable {}

    /**
     * A distance between two times of a table.
     *
     * @param duration zero where the times are numbers
     * @param number zero where they are not
     */
    public record Span(Duration duration, long number) implements Serializable {}

    /** What {@code apply} can do to a value. */
    public enum Cleaning {
        TRIM,
        LOWER,
        UPPER,
        HMAC,
        SALESFORCE_ID,
        SORT
    }

    /** Who wrote the records. */
    public enum Format {
        JSON,
        SALESFORCE,
        HUBSPOT,
        DEBEZIUM
    }

    /** Whether an event holds the changed fields or all of them, and whether the events together are all rows of their source. */
    public enum Rows {
        PARTIAL,
        FULL,
        EXTRACT
    }

    /** What becomes of a change that is dated ahead. */
    public enum Future {
        REJECT,
        WAIT
    }

    /** What null means in a partial row. */
    public enum Nulls {
        CLEAR,
        IGNORE
    }

    /** What a record without a value means. */
    public enum Tombstones {
        SKIP,
        DELETE
    }

    /**
     * Holds when every field has one of its values.
     *
     * @param values source field to the texts that match, ignoring case; {@code "null"} matches a null field
     * @param negated the fields that must have none of their values instead
     */
    public record Condition(Map<String, List<String>> values, Set<String> negated) implements Serializable {}
}
