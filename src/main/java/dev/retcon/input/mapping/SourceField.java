package dev.retcon.input.mapping;

import dev.retcon.input.format.Event;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import org.jspecify.annotations.Nullable;

/** What a setting names as a source: a field of the event or its envelope, or a part of the Kafka record. */
final class SourceField {
    private static final String KEY_FIELD = "$key.";
    private static final String HEADER = "$header.";

    private static final String ENVELOPE = "$envelope.";

    private enum Source {
        EVENT,
        ENVELOPE,
        TIMESTAMP,
        KEY,
        KEY_FIELD,
        HEADER
    }

    private final String name;
    private final Source source;
    private final String inner;
    private final FieldPath path;

    SourceField(String name) {
        this.name = name;
        if (name.startsWith(KEY_FIELD) || name.startsWith(HEADER)) {
            source = name.startsWith(HEADER) ? Source.HEADER : Source.KEY_FIELD;
            inner = name.substring(name.indexOf('.') + 1);
        } else if (name.startsWith(ENVELOPE)) {
            source = Source.ENVELOPE;
            inner = name.substring(ENVELOPE.length());
        } else {
            source = switch (name) {
                case "$timestamp" -> Source.TIMESTAMP;
                case "$key" -> Source.KEY;
                default -> Source.EVENT;
            };
            inner = name;
        }
        path = FieldPath.of(inner);
    }

    String name() {
        return name;
    }

    /** Whether it comes from the record's value, and not from its key, headers or timestamp. */
    boolean isInValue() {
        return source == Source.EVENT || source == Source.ENVELOPE;
    }

    /** Whether it is a plain name, which is looked for in the row first. */
    boolean isInEvent() {
        return source == Source.EVENT;
    }

    boolean isInKafkaKey() {
        return source == Source.KEY || source == Source.KEY_FIELD;
    }

    FieldPath path() {
        return path;
    }

    @Nullable
    Node find(Event event, RecordParts record) {
        return find(event.row(), event.envelope(), record);
    }

    /** Null if absent. */
    @Nullable
    Node find(Fields row, Fields envelope, RecordParts record) {
        Node found =
                switch (source) {
                    case EVENT -> inEvent(row, envelope);
                    case ENVELOPE -> path.find(envelope);
                    case TIMESTAMP -> record.timestamp();
                    case KEY -> record.key();
                    case KEY_FIELD -> record.key() instanceof Fields key ? path.find(key) : null;
                    case HEADER -> record.header(inner);
                };
        return found == null ? null : record.nulls().read(found);
    }

    private @Nullable Node inEvent(Fields row, Fields envelope) {
        Node found = path.find(row);
        // A column called source that happens to be null must not hide source.table.
        if (found != null && !(found instanceof Node.Null && path.isDotted())) {
            return found;
        }
        Node outside = envelope.size() == 0 ? null : path.find(envelope);
        return outside != null ? outside : found;
    }
}
