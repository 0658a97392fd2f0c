package dev.retcon.output;

import dev.retcon.engine.model.Key;

/**
 * A key in the forms that its records need. The arrays are shared between those records, and never changed.
 *
 * @param array {@code ["c1"]}, from which a {@code version_id} starts
 * @param entity {@code {"id":"c1"}}, which picks the partition
 * @param object the same in the output's dialect
 */
record EncodedKey(Key key, byte[] array, byte[] entity, byte[] object) {
    /** Empties the buffer and writes the key columns without the closing brace, so that more columns can follow. */
    JsonBuffer open(JsonBuffer out) {
        return out.cutTo(0).add(object, 0, object.length - 1);
    }
}
