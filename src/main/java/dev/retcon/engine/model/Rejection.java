package dev.retcon.engine.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record, or one element of it, that a table cannot use. It holds the record's content, so it is never logged.
 *
 * @param message names the field, what was found and the setting that would help
 * @param value the record's own bytes, or those of the bad element
 * @param headers the record's own, as far as they apply to this key and value
 * @param entities the keys that it is about, as far as they can be read
 */
public record Rejection(
        Reason reason,
        String message,
        String table,
        LogPlace place,
        byte @Nullable [] key,
        byte @Nullable [] value,
        Map<String, byte[]> headers,
        List<Key> entities) {

    public Rejection(
            Reason reason,
            String message,
            String table,
            LogPlace place,
            byte @Nullable [] key,
            byte @Nullable [] value) {
        this(reason, message, table, place, key, value, Map.of(), List.of());
    }
}
