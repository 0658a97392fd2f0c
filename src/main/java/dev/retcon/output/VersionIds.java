package dev.retcon.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.retcon.engine.model.Key;
import dev.retcon.engine.text.Sha256;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * Computes {@code version_id}s. The last one is remembered, because the old and the new row of an update have the same.
 */
final class VersionIds {
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

    private final TimeText times;
    private final MessageDigest sha256 = Sha256.newDigest();
    private final JsonBuffer identity = new JsonBuffer();
    private final byte[] digits = new byte[32];
    private @Nullable Key lastKey;
    private long lastFrom;

    VersionIds(TimeText times) {
        this.times = times;
    }

    /** The id as hex digits, in an array that the next call overwrites. */
    byte[] of(EncodedKey key, long from) {
        if (from != lastFrom || !key.key().equals(lastKey)) {
            compute(key.array(), from);
            lastKey = key.key();
            lastFrom = from;
        }
        return digits;
    }

    private void compute(byte[] keyArray, long from) {
        identity.cutTo(0).add(keyArray, 0, keyArray.length - 1).add(',');
        identity.add(times.json(from)).add(']');
        sha256.update(identity.array(), 0, identity.length());
        byte[] hash = sha256.digest();
        for (int i = 0; i < digits.length / 2; i++) {
            digits[2 * i] = HEX[(hash[i] >> 4) & 15];
            digits[2 * i + 1] = HEX[hash[i] & 15];
        }
    }
}
