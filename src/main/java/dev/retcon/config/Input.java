package dev.retcon.config;

import dev.retcon.model.InputId;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One topic that a table reads, and how.
 *
 * @param time null where the format supplies it
 * @param maxFuture null for no limit
 * @param sequence empty where there is none, or the format supplies it
 * @param sequenceWins null for none
 * @param rows null where the job file does not say: the format decides, and plain JSON is partial
 * @param fields column to source field
 */
public record Input(
        InputId id,
        Format format,
        @Nullable String object,
        @Nullable String time,
        @Nullable TimeUnit timeUnit,
        ZoneId timeZone,
        @Nullable String timeFormat,
        @Nullable Duration maxFuture,
        List<SequenceField> sequence,
        @Nullable Duration sequenceWins,
        @Nullable Rows rows,
        @Nullable String until,
        Nulls nulls,
        Map<String, String> fields,
        List<String> exclude,
        @Nullable Condition deleteWhen,
        @Nullable Condition restoreWhen,
        @Nullable Condition eraseWhen,
        @Nullable Condition onlyWhen,
        Tombstones tombstones)
        implements Serializable {
    public String topic() {
        return id.topic();
    }

    /** The source field of a column. */
    public String fieldOf(String column) {
        return fields.getOrDefault(column, column);
    }

    /** Each condition that is set, by the name of its setting. */
    public Map<String, Condition> conditions() {
        Map<String, Condition> conditions = new LinkedHashMap<>();
        conditions.computeIfAbsent("only_when", name -> onlyWhen);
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
    public record SequenceField(String name, boolean hex) implements Serializable {
        /** The state records this spelling. */
        @Override
        public String toString() {
            return hex ? name + " as hex" : name;
        }
    }

    /** Who wrote the records. */
    public enum Format {
        JSON,
        SALESFORCE,
        HUBSPOT,
        DEBEZIUM
    }

    /** Whether an event holds the changed fields or all of them. */
    public enum Rows {
        PARTIAL,
        FULL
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
     */
    public record Condition(Map<String, List<String>> values) implements Serializable {}
}
