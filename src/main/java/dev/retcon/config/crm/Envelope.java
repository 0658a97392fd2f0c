package dev.retcon.config.crm;

import dev.retcon.engine.text.Names;
import java.util.List;

/** The fields at the top of a CRM's events that are no property of their object. */
public enum Envelope {
    SALESFORCE("Id ChangeEventHeader ReplayId _ObjectType _EventType schema schemaId event eventId channel topic"),
    HUBSPOT("objectId objectTypeId portalId appId eventId eventType subscriptionId subscriptionType occurredAt"
            + " attemptNumber changeSource changeFlag sourceId isSensitive propertyName propertyValue primaryObjectId"
            + " mergedObjectIds newObjectId numberOfPropertiesMoved messageId messageType action propertyChanges");

    private final String names;

    Envelope(String names) {
        this.names = names;
    }

    /** Whether a setting's field lies outside the row. A CRM's row is flat, so any name with a dot does. */
    public boolean has(String field) {
        return field.startsWith("$")
                || field.contains(".")
                || List.of(names.split(" ")).stream().anyMatch(name -> Names.alike(name, field));
    }
}
