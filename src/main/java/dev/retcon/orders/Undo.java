package dev.retcon.orders;

import dev.retcon.config.Table;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.model.Change;
import dev.retcon.state.StateKey;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes records back. It stands for good, as a filter, since the job may not have read them yet.
 *
 * @param what how its user named the records
 * @param table null for all that read them, also one that is added later
 * @param onlyKey as {@link Key#json}; null for all keys
 * @param visits by table, the keys that may hold such changes. Each record of the order has a part of them. In a table
 *     without an entry, every key is looked at
 */
public record Undo(
        String id,
        long at,
        String what,
        @Nullable String table,
        @Nullable String onlyKey,
        List<Span> spans,
        Map<String, List<String>> visits)
        implements Order, Serializable {
    public boolean concerns(Table candidate) {
        return (table == null || table.equals(candidate.name()))
                && spans.stream().anyMatch(span -> candidate.inputs().stream()
                        .anyMatch(input -> input.topic().equals(span.topic())));
    }

    /** An erase is never covered: the person must not return. */
    public boolean covers(StateKey key, Change change) {
        if (change.kind() == Change.Kind.ERASE
                || (table != null && !table.equals(key.table()))
                || (onlyKey != null && !onlyKey.equals(key.key().json()))) {
            return false;
        }
        for (Span span : spans) {
            if (span.covers(change.position().place())) {
                return true;
            }
        }
        return false;
    }

    /** The part that holds for records that are read from these topics, and not from earlier ones of their names. */
    public Undo within(Map<String, TopicFacts> topics) {
        List<Span> valid = spans.stream()
                .filter(span -> topics.containsKey(span.topic())
                        && topics.get(span.topic()).id().equals(span.topicId()))
                .toList();
        return new Undo(id, at, what, table, onlyKey, valid, Map.of());
    }

    public Undo visiting(Map<String, List<String>> keys) {
        return new Undo(id, at, what, table, onlyKey, spans, keys);
    }
}
