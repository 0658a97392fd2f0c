package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.text.Names;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Numbers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One of the {@code *_when} settings: it holds when every field has one of its values, as text and in any case. */
final class Condition {
    private final List<Clause> clauses = new ArrayList<>();

    /**
     * @param numbers those of the texts that are numeric, in the one spelling that a record's numbers have
     * @param readsUnloads whether an unload's words for null count as null, as they do in a column that takes no text
     */
    private record Clause(
            SourceField field, List<String> texts, Set<String> numbers, boolean negated, boolean readsUnloads) {
        /** A value that the source left out as unchanged is not known, so it matches neither way. */
        boolean accepts(Node node) {
            boolean unchanged = node instanceof Node.Marker marker && marker.edit() instanceof Edit.Keep;
            boolean listed = isListed(node) || (readsUnloads && ColumnValues.spellsNull(node) && isListed(Node.NULL));
            return !unchanged && listed != negated;
        }

        private boolean isListed(Node node) {
            Leaf leaf = Node.scalar(node);
            if (leaf == null && !(node instanceof Node.Null)) {
                return false;
            }
            String found = leaf == null ? "null" : leaf.text();
            for (int i = 0; i < texts.size(); i++) {
                if (texts.get(i).equalsIgnoreCase(found)) {
                    return true;
                }
            }
            return leaf != null && leaf.isNumber() && numbers.contains(found);
        }
    }

    private Condition(Input.Condition condition, Table table, Input input) {
        condition.values().forEach((field, texts) -> {
            Set<String> numbers = new HashSet<>();
            for (String text : texts) {
                Leaf number = Numbers.of(Leaf.ofText(text));
                if (number != null) {
                    numbers.add(number.text());
                }
            }
            boolean negated = condition.negated().contains(field);
            clauses.add(new Clause(
                    new SourceField(field), texts, numbers, negated, negated && !isDeclaredText(field, table, input)));
        });
    }

    private static boolean isDeclaredText(String field, Table table, Input input) {
        return table.columns().entrySet().stream()
                .filter(column -> ColumnValues.takesText(column.getValue()))
                .flatMap(column -> input.field(column.getKey()).from().stream())
                .anyMatch(source -> Names.alike(source, field));
    }

    static @Nullable Condition of(Input.@Nullable Condition condition, Table table, Input input) {
        return condition == null ? null : new Condition(condition, table, input);
    }

    /** An absent field counts as null only in a full row; in a partial one it is just unchanged. */
    boolean holds(Event event, RecordParts record) {
        for (int i = 0; i < clauses.size(); i++) {
            Node found = clauses.get(i).field().find(event, record);
            if (found == null && event.kind() == Change.Kind.FULL) {
                found = Node.NULL;
            }
            if (found == null || !clauses.get(i).accepts(found)) {
                return false;
            }
        }
        return true;
    }

    /** For a delete, which lacks most fields: only those that it has, and the record's key and headers, speak against it. */
    boolean admits(Fields known, Fields envelope, RecordParts record) {
        for (Clause clause : clauses) {
            Node found = clause.field().find(known, envelope, record);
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
