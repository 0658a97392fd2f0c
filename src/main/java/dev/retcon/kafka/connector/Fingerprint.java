package dev.retcon.kafka.connector;

import dev.retcon.engine.text.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a record, so that another one at its offset shows that the log was truncated and written anew.
 * Fingerprints are stored in the state, so the way of hashing must never change.
 */
record Fingerprint(long offset, long hash) {
    static Fingerprint of(long offset, long timestamp, byte @Nullable [] key, byte @Nullable [] value) {
        MessageDigest digest = Sha256.newDigest();
        digest.update(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(timestamp)
                .putLong(key == null ? -1 : key.length)
                .array());
        if (key != null) {
            digest.update(key);
        }
        if (value != null) {
            digest.update(value);
        }
        return new Fingerprint(offset, ByteBuffer.wrap(digest.digest()).getLong());
    }
}
