package dev.retcon.input.format;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Change;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.UnavailableValue;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Knows one kind of source's messages. To add a format, implement this and name it in {@link #of}. */
public interface SourceFormat {
    static SourceFormat of(Input input) {
        return of(input.format(), input.object(), input.rows());
    }

    /** Takes the settings of an input, each null where it is not set. */
    static SourceFormat of(Input.Format format, @Nullable String object, Input.@Nullable Rows rows) {
        return switch (format) {
            case JSON -> {
                Change.Kind kind = rows == null || rows == Input.Rows.PARTIAL ? Change.Kind.PARTIAL : Change.Kind.FULL;
                yield message -> List.of(Event.plain(kind, UnavailableValue.mark(message)));
            }
            case SALESFORCE -> new Salesforce(Objects.requireNonNull(object), rows);
            case HUBSPOT -> new HubSpot(Objects.requireNonNull(object));
            case DEBEZIUM -> new Debezium(rows);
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
