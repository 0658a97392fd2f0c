package dev.retcon.input.format;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Ordinals;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Salesforce's Change Data Capture events, as CometD, the Pub/Sub API and Confluent's connector deliver them. */
final class Salesforce implements SourceFormat {
    static final String HEADER = "ChangeEventHeader";

    /** The members of an event that are not fields of its record. */
    static final Set<String> ENVELOPE = Set.of(HEADER, "ReplayId", "_ObjectType", "_EventType");

    private static final String ID = "Id";
    private static final String OVERFLOW_ID = "000000000000000AAA";
    private static final int LONGEST_NAME = 255;
    private static final String RELOAD = "; export the records again and load them";

    private final String object;
    private final Change.Kind updated;

    Salesforce(String object, Input.@Nullable Rows rows) {
        this.object = object.strip();
        this.updated = rows == Input.Rows.FULL ? Change.Kind.FULL : Change.Kind.PARTIAL;
    }

    /** Null unless the message is a change event. */
    static @Nullable String objectOf(Fields message) {
        Fields wrapper = wrapper(message);
        boolean hasHeader = (wrapper.get("payload") instanceof Fields payload ? payload : wrapper).get(HEADER) != null;
        return hasHeader && body(wrapper).get(HEADER) instanceof Fields header ? header.text("entityName") : null;
    }

    @Override
    public List<Event> read(Fields message) {
        Fields wrapper = wrapper(message);
        Fields body = body(wrapper);
        if (!(body.get(HEADER) instanceof Fields header)) {
            throw BadRecord.unsupported(
                    body,
                    HEADER,
                    "so this is not a Salesforce change event; Camel drops that header unless rawPayload=true");
        }
        String entity = header.text("entityName");
        if (entity == null) {
            throw unsupported(header, "entityName", "so the event cannot be matched with the input's object");
        }
        if (!entity.equalsIgnoreCase(object)) {
            return List.of();
        }
        Change.Kind kind = kind(header);
        List<Node> ids = ids(header, body);
        for (int i = 0; i < body.size(); i++) {
            checkName(body.name(i));
        }
        Map<String, Node> row = new HashMap<>();
        if ("UPDATE".equals(header.text("changeType"))) {
            // Only CometD leaves unchanged fields out, so only there does a null speak for itself.
            boolean cometD = wrapper.get("event") != null && header.get("nulledFields") == null;
            row = SalesforceRow.updated(body, SalesforceFieldLists.read(header, body), cometD);
        } else if (kind == Change.Kind.FULL) {
            row = SalesforceRow.whole(body);
        }
        return events(kind, ids, row, header, envelope(wrapper, body));
    }

    private static List<Event> events(
            Change.Kind kind, List<Node> ids, Map<String, Node> row, Fields header, Fields envelope) {
        Node time = Node.sinceEpoch(header.get("commitTimestamp"), TimeUnit.MILLISECONDS);
        List<Ordinal> sequence = List.of(
                Ordinals.of(header.get("commitNumber"), HEADER + ".commitNumber"),
                Ordinals.of(header.get("sequenceNumber"), HEADER + ".sequenceNumber"));
        row.put(ID, ids.get(0));
        Fields shared = Fields.of(row);
        if (ids.size() == 1) {
            return List.of(new Event(kind, shared, envelope, time, sequence, false));
        }
        int idIndex = shared.match(ID);
        // A view: thousands of ids with a copy of a wide row each would not fit in memory at once.
        return new AbstractList<>() {
            @Override
            public Event get(int index) {
                @Nullable Node[] values = shared.values();
                values[idIndex] = ids.get(index);
                return new Event(kind, shared.with(values), envelope, time, sequence, false);
            }

            @Override
            public int size() {
                return ids.size();
            }
        };
    }

    /** The header and what the route adds, but no raw field: a null there may mean "unchanged". */
    @Override
    public Fields envelope(Fields message) {
        Fields wrapper = wrapper(message);
        return envelope(wrapper, body(wrapper));
    }

    private static Fields envelope(Fields wrapper, Fields body) {
        Map<String, Node> envelope = new HashMap<>();
        boolean wrapped = wrapper.get("payload") instanceof Fields;
        for (int i = 0; wrapped && i < wrapper.size(); i++) {
            envelope.put(wrapper.name(i), wrapper.value(i));
        }
        envelope.remove("payload");
        for (String name : ENVELOPE) {
            Node value = body.get(name);
            if (value != null) {
                envelope.put(name, value);
            }
        }
        return Fields.of(envelope);
    }

    @Override
    public String timeField() {
        return HEADER + ".commitTimestamp";
    }

    @Override
    public TimeUnit timeUnit() {
        return TimeUnit.MILLISECONDS;
    }

    private static Fields wrapper(Fields message) {
        return message.get("data") instanceof Fields data ? data : message;
    }

    private static Fields body(Fields wrapper) {
        return TypeTags.stripSalesforce(wrapper.get("payload") instanceof Fields payload ? payload : wrapper);
    }

    private Change.Kind kind(Fields header) {
        String type = requireNonNullElse(header.text("changeType"), "");
        return switch (type) {
            case "CREATE", "UNDELETE" -> Change.Kind.FULL;
            case "UPDATE" -> updated;
            case "DELETE", "GAP_DELETE" -> Change.Kind.DELETE;
            default ->
                throw unsupported(
                        header,
                        "changeType",
                        type.startsWith("GAP_")
                                ? "a notice of changes that Salesforce did not send" + RELOAD
                                : "which is none of CREATE, UPDATE, DELETE and UNDELETE");
        };
    }

    /** Never empty: an event without an id goes on to be rejected for its missing key. */
    private List<Node> ids(Fields header, Fields body) {
        List<Node> ids = header.list("recordIds");
        for (Node id : ids) {
            String text = id instanceof Leaf leaf ? leaf.text() : "";
            if (text.equals(OVERFLOW_ID) || text.endsWith("*")) {
                throw unsupported(header, "recordIds", "which stands for records that it does not name" + RELOAD);
            }
        }
        return ids.isEmpty() ? List.of(requireNonNullElse(body.get(ID), Node.NULL)) : ids;
    }

    /** A compound's name is repeated in each of its parts, so an absurd one could fill the heap. */
    static void checkName(String field) {
        if (field.length() > LONGEST_NAME) {
            throw Limits.passed("field " + BadRecord.show(field) + " has a longer name than Salesforce allows");
        }
    }

    static BadRecord unsupported(Fields header, String field, String problem) {
        return BadRecord.inField(Reason.UNSUPPORTED, HEADER + '.' + field, header.get(field), problem);
    }
}
