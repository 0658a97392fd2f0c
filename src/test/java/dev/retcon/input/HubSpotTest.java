package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HubSpotTest {
    private final Trial trial = table("contact");

    private static Trial table(String object) {
        return new Trial("key: [objectId], inputs: [{topic: in, format: hubspot, object: " + object + "}]");
    }

    private static String event(String kind, String more) {
        return "{'eventId':1,'portalId':9,'occurredAt':1000,'objectId':7,'subscriptionType':'" + kind + "'"
                + (more == null ? "" : "," + more) + "}";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            contact.propertyChange    | 'propertyName':'city','propertyValue':'Lyon' | PARTIAL ['7'] {city='Lyon'}
            contact.propertyChange    | 'propertyName':'city','propertyValue':''     | PARTIAL ['7'] {city=CLEAR}
            contact.propertyChange    | 'propertyName':'city'                        | PARTIAL ['7'] {city=CLEAR}
            contact.propertyChange    |                                              | unsupported
            contact.creation          |                                              | PARTIAL ['7'] {}
            contact.deletion          |                                              | DELETE ['7'] {}
            contact.restore           |                                              | RESTORE ['7'] {}
            contact.privacyDeletion   |                                              | ERASE ['7'] {}
            contact.associationChange |                                              | skipped
            object.associationChange  |                                              | skipped
            contact.waved             |                                              | unsupported
            company.deletion          |                                              | skipped
            object.deletion           | 'objectTypeId':'0-1'                         | DELETE ['7'] {}
            object.deletion           | 'objectTypeId':'0-2'                         | skipped
            object.deletion           |                                              | unsupported
            contact.merge | 'primaryObjectId':1,'mergedObjectIds':[1,2,'2']          | DELETE ['2'] {}; MERGE ['1'] {['2']=CLEAR}
            contact.merge | 'primaryObjectId':1,'mergedObjectIds':[2],'newObjectId':3 | DELETE ['2'] {}; DELETE ['1'] {}; MERGE ['3'] {['1']=CLEAR ['2']=CLEAR}; PARTIAL ['3'] {}
            """)
    void eachKindIsItsChange(String kind, String more, String result) {
        assertThat(trial.send("[" + event(kind, more) + "]")).isEqualTo(result);
        assertThat(trial.changes).allMatch(change -> change.position().time() == 1_000_000);
    }

    @Test
    void theObjectMayBeATypeIdAndTheKindAnEventType() {
        assertThat(table("0-1").send(event("contact.deletion", null).replace("subscriptionType", "eventType")))
                .isEqualTo("DELETE ['7'] {}");
        assertThat(table("2-55").send(event("object.deletion", "'objectTypeId':'2-55'")))
                .isEqualTo("DELETE ['7'] {}");
    }

    @ParameterizedTest
    @CsvSource({
        "contacts, contact",
        "Companies, company",
        "line_items, line_item",
        "taxes, tax",
        "conversations, conversation"
    })
    void theObjectMayBeInThePlural(String object, String prefix) {
        assertThat(table(object).send(event(prefix + ".deletion", null))).isEqualTo("DELETE ['7'] {}");
    }

    @ParameterizedTest
    @CsvSource({"MEETING_EVENT, 0-47", "commerce_payment, 0-101", "Quote template, 0-64"})
    void aGenericSubscriptionsNameSelectsItsEvents(String object, String id) {
        assertThat(table(object).send(event("object.deletion", "'objectTypeId':'" + id + "'")))
                .isEqualTo("DELETE ['7'] {}");
    }

    @Test
    void anUnknownObjectIsAFaultInTheJobFile() {
        assertThatThrownBy(() -> table("contcat")).hasMessageContaining("or a type id");
    }

    @Test
    void aNewSurvivorHoldsBothItsCreationAndItsMerge() {
        trial.send(event("contact.merge", "'primaryObjectId':1,'newObjectId':3"));

        assertThat(trial.changes.get(1).position())
                .isGreaterThan(trial.changes.get(2).position());
    }

    @Test
    void thePortalMayJoinTheKeyAndDatesAreMilliseconds() {
        Trial typed = new Trial("key: [portalId, objectId], columns: {closed: date},"
                + " inputs: [{topic: in, format: hubspot, object: deal}]");
        assertThat(typed.send(event("deal.propertyChange", "'propertyName':'closed','propertyValue':'86400000'")))
                .isEqualTo("PARTIAL ['9','7'] {closed='1970-01-02'}");
    }
}
