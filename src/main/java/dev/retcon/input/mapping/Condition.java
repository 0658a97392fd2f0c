package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.rules.Match;
import dev.retcon.engine.text.Names;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One of the {@code *_when} settings: it holds when every field has one of its values, as text and in any case. */
final class Condition {
    private static final Pattern OLD_ROW = Pattern.compile("\\$envelope\\.before|(\\$envelope\\.)?before\\..*");

    private final List<Clause> clauses = new ArrayList<>();

    private record Clause(SourceField field, Match match, boolean negated) {
        /** A value that the source left out as unchanged is not known, so it matches neither way. */
        boolean accepts(Node node) {
            Leaf leaf = Node.scalar(node);
            if (leaf != null || node instanceof Node.Null) {
                return match.accepts(leaf == null ? null : leaf.literal());
            }
            return !Node.isUnchanged(node) && match.acceptsObjects();
        }
    }

    private Condition(Input.Condition condition, Table table, Input input) {
        condition.values().forEach((field, texts) -> {
            boolean negated = condition.negated().contains(field);
            clauses.add(new Clause(
                    new SourceField(field), new Match(texts, negated, isDeclaredText(field, table, input)), negated));
        });
    }

    private static boolean isDeclaredText(String field, Table table, Input input) {
        return table.columns().entrySet().stream()
                .filter(column -> column.getValue().takesText())
                .flatMap(column -> input.field(column.getKey()).from().stream())
                .anyMatch(source -> Names.alike(inRow(source, input), inRow(field, input)));
    }

    private static String inRow(String field, Input input) {
        return Input.nameInRow(field, input.row());
    }

    static @Nullable Condition of(Input.@Nullable Condition condition, Table table, Input input) {
        return condition == null ? null : new Condition(condition, table, input);
    }

    /** An absent field counts as null only in a full row; in a partial one it is just unchanged. */
    boolean holds(Event event, RecordParts record) {
        for (int i = 0; i < clauses.size(); i++) {
            Node found = valueOf(clauses.get(i), event, record);
            if (found == null || !clauses.get(i).accepts(found)) {
                return false;
            }
        }
        return true;
    }

    /** Whether the row that a Debezium event writes is known to fail. Its old values say nothing about that. */
    boolean failsOnRow(Event event, RecordParts record) {
        for (Clause clause : clauses) {
            Node found = valueOf(clause, event, record);
            if (found != null
                    && !Node.isUnchanged(found)
                    && !clause.accepts(found)
                    && !OLD_ROW.matcher(clause.field().name()).matches()) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Node valueOf(Clause clause, Event event, RecordParts record) {
        Node found = clause.field().find(event, record);
        return found == null && event.kind() == Change.Kind.FULL ? Node.NULL : found;
    }

    /**
     * Tests a delete, which lacks most fields. It fails only on a field that it has, or on the record's key or headers.
     *
     * @param known the fields of its row that count
     * @param row all of its columns, since one such as {@code source} hides the envelope's field of that name
     */
    boolean admits(Fields known, Fields row, Fields envelope, RecordParts record) {
        for (Clause clause : clauses) {
            boolean isColumn =
                    clause.field().isInEvent() && row.match(clause.field().name()) >= 0;
            Node found = clause.field().find(known, isColumn ? Fields.EMPTY : envelope, record);
            if (found == null && clause.field().isInEvent()) {
                found = record.fieldOfKey(clause.field().path());
            }
            if (found == null && clause.negated() && !clause.field().isInValue()) {
                found = Node.NULL;
            }
            if (found == null ? !clause.field().isInValue() : !clause.accepts(found)) {
                return false;
            }
        }
        return true;
    }
}
