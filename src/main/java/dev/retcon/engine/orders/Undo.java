package dev.retcon.engine.orders;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.state.StateKey;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes records back. It stands for good, as a filter, since the job may not have read them yet.
 *
 * @param what how its user named the records
 * @param table null for all that read them, also one that is added later
 * @param onlyKey as {@link Key#json}; null for all keys
 * @param files the loaded files among the records, each as {@link Receipt#name}
 * @param visits by table, the keys that may hold such changes. Each record of the order has a part of them. In a table
 *     without an entry, every key is looked at
 */
public record Undo(
        String id,
        long at,
        String what,
        @Nullable String table,
        @Nullable String onlyKey,
        List<String> files,
        List<Span> spans,
        Map<String, List<String>> visits)
        implements Order, Serializable {
    public boolean concerns(Table candidate) {
        return (table == null || table.equals(candidate.name())) && isReadBy(candidate);
    }

    /** Whether it leaves nothing of its records, in any key or table. */
    public boolean isForAll(Job job) {
        return onlyKey == null && job.tables().stream().filter(this::isReadBy).allMatch(this::concerns);
    }

    /** Also through an input that has left the job file, whose changes stay. */
    private boolean isReadBy(Table candidate) {
        return Stream.concat(
                        candidate.inputs().stream().map(Input::id),
                        candidate.rules().sources().byInput().keySet().stream())
                .anyMatch(input -> spans.stream().anyMatch(span -> span.topic().equals(input.topic())));
    }

    /** An erase is never covered: the person must not return. */
    public boolean covers(StateKey key, Change change) {
        return change.kind() != Change.Kind.ERASE
                && covers(key, change.position().place());
    }

    public boolean covers(StateKey key, LogPlace place) {
        return (onlyKey == null || onlyKey.equals(key.key().json())) && names(key.table(), place);
    }

    /** Whether it takes a record back for all keys. */
    public boolean coversWhole(String tableName, LogPlace place) {
        return onlyKey == null && names(tableName, place);
    }

    private boolean names(String tableName, LogPlace place) {
        if (table == null || table.equals(tableName)) {
            for (Span span : spans) {
                if (span.covers(place)) {
                    return true;
                }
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
        return new Undo(id, at, what, table, onlyKey, files, valid, Map.of());
    }

    /** A new order for the same records and another key. */
    public Undo forKey(String tableName, Key key) {
        return new Undo(
                Order.newId(), at, what, tableName, key.json(), files, spans, Map.of(tableName, List.of(key.json())));
    }

    /** Whether both stem from one command, and are for one key. */
    public boolean repeats(Undo other) {
        return at == other.at
                && what.equals(other.what)
                && Objects.equals(table, other.table)
                && Objects.equals(onlyKey, other.onlyKey);
    }

    public Undo visiting(Map<String, List<String>> keys) {
        return new Undo(id, at, what, table, onlyKey, files, spans, keys);
    }
}
