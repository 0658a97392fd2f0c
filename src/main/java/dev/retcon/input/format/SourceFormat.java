package dev.retcon.input.format;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Change;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.UnavailableValue;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Knows one kind of source's messages. To add a format, implement this and name it in {@link #of}. */
public interface SourceFormat {
    static SourceFormat of(Input input) {
        return switch (input.format()) {
            case JSON -> {
                Change.Kind kind = input.hasFullRows() ? Change.Kind.FULL : Change.Kind.PARTIAL;
                yield message -> List.of(Event.plain(kind, UnavailableValue.mark(message)));
            }
            case SALESFORCE -> new Salesforce(input);
            case HUBSPOT -> new HubSpot(input);
            case DEBEZIUM -> new Debezium(input);
        };
    }

    /**
     * The events in a message; none if it is to be skipped.
     *
     * @throws BadRecord if it should have held a change and does not
     */
    List<Event> read(Fields message);

    /** The member of a message that may list several messages, each of which then counts as an element of its own. */
    default @Nullable String batchMember() {
        return null;
    }

    /** What {@code only_when} sees of a message that {@link #read} refuses. */
    default Fields envelope(Fields message) {
        return message;
    }

    /** Where {@link Event#time} comes from, for messages. */
    default String timeField() {
        return "time";
    }

    /** The unit of every date and time that the source sends as a number, if there is one. */
    default @Nullable TimeUnit timeUnit() {
        return null;
    }
}
