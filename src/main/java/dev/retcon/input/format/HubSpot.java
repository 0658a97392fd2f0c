package dev.retcon.input.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.crm.HubSpotObjects;
import dev.retcon.engine.model.Change;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** HubSpot's events, each about one object. A webhook's has one property, and one from the journal may have several. */
final class HubSpot implements SourceFormat {
    static final String JOURNAL = "journalEvents";

    private static final Set<String> ABOUT_NO_OBJECT = Set.of(
            "ASSOCIATION_ADDED",
            "ASSOCIATION_REMOVED",
            "ADDED_TO_LIST",
            "REMOVED_FROM_LIST",
            "APP_INSTALL",
            "APP_UNINSTALL");
    private static final String ID = "objectId";
    private static final String TIME = "occurredAt";

    /** What stands for the value of a sensitive property. */
    private static final String REDACTED = "REDACTED";

    private final String type;

    HubSpot(String object) {
        this.type = requireNonNull(HubSpotObjects.ofSetting(object));
    }

    /** Null unless the message is an event about an object that an input can name. */
    static @Nullable String objectOf(Fields message) {
        if (message.get(TIME) == null || (message.get("portalId") == null && message.get(ID) == null)) {
            return null;
        }
        String kind =
                requireNonNullElse(message.text("subscriptionType"), requireNonNullElse(message.text("eventType"), ""));
        String prefix = isFromJournal(message) ? "object" : kind.substring(0, Math.max(0, kind.lastIndexOf('.')));
        String object = prefix.equals("object") ? message.text("objectTypeId") : prefix;
        String type = object == null ? null : HubSpotObjects.ofSetting(object);
        return type == null ? null : HubSpotObjects.nameOf(type);
    }

    @Override
    public List<Event> read(Fields message) {
        return isFromJournal(message) ? journal(message) : webhook(message);
    }

    @Override
    public String batchMember() {
        return JOURNAL;
    }

    private static boolean isFromJournal(Fields message) {
        return message.get("action") != null
                && message.get("subscriptionType") == null
                && message.get("eventType") == null;
    }

    private List<Event> journal(Fields message) {
        String action = requireNonNullElse(message.text("action"), "");
        if (ABOUT_NO_OBJECT.contains(action) || !type.equals(typeOf(message, "object"))) {
            return List.of();
        }
        Node id = message.get(ID);
        return switch (action) {
            case "CREATE", "UPDATE", "SNAPSHOT" ->
                List.of(event(Change.Kind.PARTIAL, id, properties(message), message));
            case "DELETE" -> List.of(event(Change.Kind.DELETE, id, Map.of(), message));
            case "RESTORE" -> List.of(event(Change.Kind.RESTORE, id, properties(message), message));
            case "GDPR_DELETE" -> List.of(event(Change.Kind.ERASE, id, Map.of(), message));
            case "MERGE" -> merge(message);
            default ->
                throw BadRecord.unsupported(message, "action", "which carries no change; skip it with only_when");
        };
    }

    private List<Event> webhook(Fields message) {
        String kindField = Node.isBlank(message.get("subscriptionType")) && message.get("eventType") != null
                ? "eventType"
                : "subscriptionType";
        String subscription = requireNonNullElse(message.text(kindField), "");
        int dot = subscription.lastIndexOf('.');
        if (dot < 0) {
            throw BadRecord.unsupported(
                    message, kindField, "but a HubSpot event has a kind such as contact.propertyChange");
        }
        String kind = subscription.substring(dot + 1);
        if (kind.equals("associationChange") || !type.equals(typeOf(message, subscription.substring(0, dot)))) {
            return List.of();
        }
        Node id = message.get(ID);
        return switch (kind) {
            case "propertyChange" -> List.of(event(Change.Kind.PARTIAL, id, property(message), message));
            case "creation" -> List.of(event(Change.Kind.PARTIAL, id, Map.of(), message));
            case "deletion" -> List.of(event(Change.Kind.DELETE, id, Map.of(), message));
            case "restore" -> List.of(event(Change.Kind.RESTORE, id, Map.of(), message));
            case "privacyDeletion" -> List.of(event(Change.Kind.ERASE, id, Map.of(), message));
            case "merge" -> merge(message);
            default ->
                throw BadRecord.unsupported(message, kindField, "which carries no change; skip it with only_when");
        };
    }

    @Override
    public String timeField() {
        return TIME;
    }

    @Override
    public TimeUnit timeUnit() {
        return TimeUnit.MILLISECONDS;
    }

    private static String typeOf(Fields message, String prefix) {
        String object = prefix.equals("object") ? message.text("objectTypeId") : prefix;
        if (object == null) {
            throw BadRecord.unsupported(
                    message, "objectTypeId", "so the event cannot be matched with the input's object");
        }
        return HubSpotObjects.ofEvent(object);
    }

    private static Map<String, Node> property(Fields message) {
        String name = message.text("propertyName");
        if (name == null || name.isBlank()) {
            throw BadRecord.unsupported(message, "propertyName", "so the event does not say what changed");
        }
        Node value = valueOf(message.get("propertyValue"));
        return value == null ? Map.of() : Map.of(name, value);
    }

    private static Map<String, Node> properties(Fields message) {
        String member = message.get("propertyChanges") == null ? "properties" : "propertyChanges";
        Node sent = message.get(member);
        Map<String, Node> properties = new HashMap<>();
        if (sent instanceof Fields changed) {
            changed.namesAsSent().forEach(name -> properties.computeIfAbsent(name, same -> valueOf(changed.get(name))));
        } else if (!Node.isBlank(sent)) {
            throw BadRecord.unsupported(message, member, "but a journal's event has an object of properties there");
        }
        return properties;
    }

    /** Null where the property is to stay unchanged. */
    private static @Nullable Node valueOf(@Nullable Node sent) {
        if (sent instanceof Leaf leaf && REDACTED.equals(leaf.text())) {
            return null;
        }
        return sent == null || (sent instanceof Leaf leaf && leaf.isEmptyText()) ? Node.NULL : sent;
    }

    /** A merge carries no values: all that it tells is which ids are gone, and into which. */
    private List<Event> merge(Fields message) {
        Node primary = message.get("primaryObjectId");
        Leaf survivor = Node.scalar(Node.isBlank(message.get("newObjectId")) ? primary : message.get("newObjectId"));
        if (survivor == null) {
            throw BadRecord.unsupported(message, "primaryObjectId", "so the merge does not say which object remains");
        }
        List<Node> ids = message.list("mergedObjectIds");
        if (!Node.isBlank(primary)) {
            ids.add(requireNonNull(primary));
        }
        Set<String> seen = new HashSet<>(Set.of(survivor.text()));
        List<Event> events = new ArrayList<>();
        for (Node id : ids) {
            if (!(id instanceof Leaf leaf) || seen.add(leaf.text())) {
                events.add(event(Change.Kind.DELETE, id, Map.of(), message));
            }
        }
        if (!events.isEmpty()) {
            events.add(event(Change.Kind.MERGE, survivor, Map.of(), message));
        }
        Leaf former = Node.scalar(primary);
        if (former == null || !former.text().equals(survivor.text())) {
            // No event creates a new id.
            events.add(event(Change.Kind.PARTIAL, survivor, Map.of(), message));
        }
        return events;
    }

    private static Event event(Change.Kind kind, @Nullable Node id, Map<String, Node> properties, Fields message) {
        Map<String, Node> row = new HashMap<>(properties);
        if (id != null) {
            row.put(ID, id);
        }
        Node time = Node.sinceEpoch(message.get(TIME), TimeUnit.MILLISECONDS);
        return new Event(kind, Fields.of(row), message, time, List.of(), false);
    }
}
