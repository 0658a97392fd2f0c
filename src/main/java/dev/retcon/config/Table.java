package dev.retcon.config;

import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.rules.Rules;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table of a job.
 *
 * @param columns in declared order, with the key columns (as strings, unless declared); empty if none are declared
 * @param openEnd in the unit of {@code timeType}
 * @param names what Retcon's own history columns are called; one that is not written has no entry
 * @param registry the job's, which serves the inputs and the outputs
 */
public record Table(
        String name,
        List<String> key,
        Map<String, ColumnType> columns,
        TimeType timeType,
        Rules rules,
        @Nullable Long openEnd,
        Map<OwnColumn, String> names,
        boolean lineage,
        int maxRowBytes,
        List<Input> inputs,
        List<Output> outputs,
        @Nullable RegistrySettings registry)
        implements Serializable {
    /**
     * A warning for each input that feeds a hashed column without hashing. That is no fault, since its values may be
     * hashes.
     */
    public List<String> hashWarnings() {
        List<String> hashed = inputs.stream()
                .flatMap(input -> input.fields().keySet().stream()
                        .filter(column -> input.field(column).isHashed()))
                .distinct()
                .toList();
        List<String> warnings = new ArrayList<>();
        for (Input input : inputs) {
            for (String column : hashed) {
                boolean excluded =
                        input.exclude().contains(column) && !input.fields().containsKey(column);
                boolean feeds = key.contains(column) || (input.feeds(column) && !excluded);
                if (feeds && !input.field(column).isHashed()) {
                    warnings.add("In the table " + name + ", the column " + column + " is hashed, but not by the input "
                            + input.id() + ". Unless that sends hashes or nothing there, give it apply: [hmac] too.");
                }
            }
        }
        return warnings;
    }

    /** The inputs that read a topic. */
    public List<Input> inputsOf(String topic) {
        return inputs.stream().filter(input -> input.topic().equals(topic)).toList();
    }

    /**
     * An instant as a time of this table. For dates it takes the input's zone in which the day is furthest on, so that
     * it covers all that had happened. Null if the times are numbers.
     */
    public @Nullable Moment momentOf(Instant instant) {
        return timeType == TimeType.NUMBER
                ? null
                : inputs.stream()
                        .map(input -> Moment.of(instant, timeType, input.timeZone()))
                        .max(Comparator.naturalOrder())
                        .orElseThrow();
    }

    public String validFromColumn() {
        return Objects.requireNonNull(names.get(OwnColumn.VALID_FROM));
    }

    /** Where an ERASE record has its time. A consumer needs it even if the rows leave {@code valid_to} out. */
    public String eraseTimeColumn() {
        String name = names.getOrDefault(OwnColumn.VALID_TO, OwnColumn.VALID_TO.defaultName());
        boolean taken = key.contains(name) || columns.containsKey(name) || names.containsValue(name);
        return taken && !names.containsKey(OwnColumn.VALID_TO) ? "_erased_until" : name;
    }

    /** The columns that tell an output's rows apart. */
    public List<String> identity(Output.Rows rows) {
        return rows == Output.Rows.CURRENT
                ? key
                : Stream.concat(key.stream(), Stream.of(validFromColumn())).toList();
    }

    public Table withRules(Rules others) {
        return new Table(
                name, key, columns, timeType, others, openEnd, names, lineage, maxRowBytes, inputs, outputs, registry);
    }

    public Table withOutputs(List<Output> others) {
        return new Table(
                name, key, columns, timeType, rules, openEnd, names, lineage, maxRowBytes, inputs, others, registry);
    }
}
