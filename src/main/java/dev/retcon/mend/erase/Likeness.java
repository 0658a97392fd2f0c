package dev.retcon.mend.erase;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.config.secret.Hmac;
import dev.retcon.engine.text.Names;
import dev.retcon.job.settings.Mappings.Mapping;
import java.util.List;
import java.util.Objects;

/** What two tables' ways of reading a topic have in common. */
public final class Likeness {
    private Likeness() {}

    /** Whether both take their keys from the same fields of some topic, however they name, order or clean them. */
    public static boolean shareKey(Table one, Table other) {
        return one.inputs().stream().anyMatch(input -> other.inputsOf(input.topic()).stream()
                .anyMatch(second -> Objects.equals(input.object(), second.object())
                        && one.key().size() == other.key().size()
                        && one.key().stream().allMatch(column -> other.key().stream()
                                .anyMatch(its -> Names.alike(input.fieldOf(column), second.fieldOf(its))))));
    }

    /** Whether a key of the one is spelled the same in the other, and stands for the same entity. */
    static boolean sameKeys(Mapping one, Mapping other) {
        Input first = one.input();
        Input second = other.input();
        return first.format() == second.format()
                && Objects.equals(first.object(), second.object())
                && Objects.equals(first.row(), second.row())
                && keyColumns(one).equals(keyColumns(other))
                && !excludeEachOther(first, second);
    }

    /** Whether both give each record the same time. */
    static boolean sameTimes(Mapping one, Mapping other) {
        Input first = one.input();
        Input second = other.input();
        return one.table().timeType() == other.table().timeType()
                && Objects.equals(first.time(), second.time())
                && first.timeUnit() == second.timeUnit()
                && first.timeZone().equals(second.timeZone())
                && Objects.equals(first.timeFormats(), second.timeFormats());
    }

    /** Whether no record can pass the {@code only_when} of both. */
    static boolean excludeEachOther(Input one, Input other) {
        Input.Condition first = one.onlyWhen();
        Input.Condition second = other.onlyWhen();
        return first != null && second != null && (rulesOut(first, second) || rulesOut(second, first));
    }

    /** Whether the first asks some field for values of which the second admits none. */
    private static boolean rulesOut(Input.Condition first, Input.Condition second) {
        return first.values().entrySet().stream().anyMatch(field -> {
            List<String> listed = second.values().get(field.getKey());
            boolean negated = second.negated().contains(field.getKey());
            return listed != null
                    && !first.negated().contains(field.getKey())
                    && field.getValue().stream()
                            .allMatch(value -> listed.stream().anyMatch(value::equalsIgnoreCase) == negated);
        });
    }

    private static List<List<Object>> keyColumns(Mapping mapping) {
        Input input = mapping.input();
        return mapping.table().key().stream()
                .map(column -> List.<Object>of(
                        input.field(column),
                        mapping.table().columns().getOrDefault(column, ColumnType.STRING),
                        input.field(column).isHashed()
                                ? new Hmac(Objects.requireNonNull(input.hmacKey())).fingerprint()
                                : ""))
                .toList();
    }
}
