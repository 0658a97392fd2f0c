package dev.retcon.input.format;

import dev.retcon.config.Input;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import java.util.function.Consumer;

/**
 * What a message shows of the system that wrote it, where no job file says so.
 *
 * @param object the CRM's object or the database's table; empty for plain JSON
 */
public record Recognized(Input.Format format, String object) {
    public static final Recognized PLAIN = new Recognized(Input.Format.JSON, "");

    public static Recognized of(Fields message) {
        String object = Salesforce.objectOf(message);
        if (object != null) {
            return new Recognized(Input.Format.SALESFORCE, object);
        }
        object = HubSpot.objectOf(message);
        if (object != null) {
            return new Recognized(Input.Format.HUBSPOT, object);
        }
        object = Debezium.tableOf(message);
        return object == null ? PLAIN : new Recognized(Input.Format.DEBEZIUM, object);
    }

    /** Passes on the message, or each of those that it lists. A heartbeat says nothing, and is left out. */
    public static void unpack(Fields message, Consumer<Fields> out) {
        if (message.get(HubSpot.JOURNAL) instanceof Items events) {
            events.forEach(event -> {
                if (event instanceof Fields fields && HubSpot.objectOf(fields) != null) {
                    out.accept(fields);
                }
            });
        } else if (!Debezium.isHeartbeat(message)) {
            out.accept(message);
        }
    }
}
