package dev.retcon.engine.orders;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Key;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.commons.lang3.Validate;

/** A record of the orders topic. The names of its components are a stored format. */
public sealed interface Order permits Undo, Erase, Inheritance, Prune, Receipt {
    /** Shared by the records that one command wrote. */
    String id();

    /** When it was given, in epoch milliseconds. */
    long at();

    /** The same order for a job that has moved to another broker, where it names no record. */
    default Order leftBehind() {
        return this;
    }

    /** The time in UTC and a random part, as in {@code 20250326-123145-9f2c}. */
    static String newId() {
        String time =
                DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-", Locale.ROOT).format(ZonedDateTime.now(ZoneOffset.UTC));
        return time + UUID.randomUUID().toString().substring(0, 4);
    }

    /** Cuts keys into parts that each fit a record, as JSON within JSON. There is always one part. */
    static List<List<String>> parts(Collection<Key> keys) {
        int mostBytes = 100_000;
        List<List<String>> parts = new ArrayList<>(List.of(new ArrayList<>()));
        int bytes = 0;
        for (Key key : keys) {
            if (bytes > mostBytes) {
                parts.add(new ArrayList<>());
                bytes = 0;
            }
            parts.get(parts.size() - 1).add(key.json());
            bytes += key.json().getBytes(UTF_8).length;
        }
        return parts;
    }

    /** Anyone may have written the record, and a key that is no JSON array would stop the job at its visit. */
    static void requireKeys(List<String> keys) {
        Validate.isTrue(keys.stream().allMatch(key -> key.startsWith("[") && key.endsWith("]")), "no keys");
    }
}
