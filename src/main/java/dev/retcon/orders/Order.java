package dev.retcon.orders;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;

/** A record of the orders topic. The names of its components are a stored format. */
public sealed interface Order permits Undo, Erase, Receipt {
    /** Shared by the records that one command wrote. */
    String id();

    /** When it was given, in epoch milliseconds. */
    long at();

    /** The time in UTC and a random part, as in {@code 20250326-123145-9f2c}. */
    static String newId() {
        String time =
                DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-", Locale.ROOT).format(ZonedDateTime.now(ZoneOffset.UTC));
        return time + UUID.randomUUID().toString().substring(0, 4);
    }
}
