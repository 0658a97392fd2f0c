package dev.retcon.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells from the first bytes of a Kafka key in plain JSON that it is another entity's. That spares the search for one key the
 * parsing of a whole partition. What it cannot tell, such as a stranger's record, is left for the parser.
 */
final class KeySieve {
    private final byte[] entity;

    /** How many bytes all of the table's keys start with: those of <code>{"id":</code>. */
    private final int shared;

    /** @param entity the wanted key's columns, as a JSON object */
    KeySieve(byte[] entity) {
        this.entity = entity;
        shared = new String(entity, ISO_8859_1).indexOf("\":") + 2;
    }

    boolean isOfAnother(byte @Nullable [] kafkaKey) {
        // A version's key goes on where the entity has its closing brace.
        int differs = kafkaKey == null ? -1 : Arrays.mismatch(entity, kafkaKey);
        return kafkaKey != null
                && differs >= shared
                && differs < Math.min(entity.length - 1, kafkaKey.length)
                && kafkaKey[differs] > ' ';
    }
}
