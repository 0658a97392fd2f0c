package dev.retcon.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Ordinal;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SalesforceTest {
    private static final String DIFF = "--- \\n+++ " + "ab".repeat(32) + "\\n@@ -1,1 +1,1 @@\\n-a\\n+b";

    private final Trial trial = new Trial("key: [Id], inputs: [{topic: in, format: salesforce, object: Account}]");

    private static String event(String type, long time, String header, String fields) {
        return ("{'ChangeEventHeader':{'entityName':'Account','recordIds':['001A'],'changeType':'%s',"
                        + "'commitTimestamp':%d,'commitNumber':'1745500706683617281','sequenceNumber':1%s}%s}")
                .formatted(type, time, header.isEmpty() ? "" : "," + header, fields.isEmpty() ? "" : "," + fields);
    }

    private static String update(String header, String fields) {
        return event("UPDATE", 1000, header, fields);
    }

    @Test
    void changeTypesAreTheirChanges() {
        assertThat(trial.send(event("CREATE", 1000, "", "'Name':'Acme','Site':null")))
                .isEqualTo("FULL ['001A'] {Name='Acme'}");
        assertThat(trial.time()).isEqualTo("1970-01-01T00:00:01Z");
        assertThat(trial.position().sequence())
                .containsExactly(
                        new Ordinal.Numeric(new BigDecimal("1745500706683617281")),
                        new Ordinal.Numeric(BigDecimal.ONE));
        assertThat(Stream.of("UNDELETE", "DELETE", "GAP_DELETE", "GAP_UPDATE", "GAP_OVERFLOW"))
                .map(type -> trial.send(event(type, 1, "", "")))
                .containsExactly(
                        "FULL ['001A'] {}", "DELETE ['001A'] {}", "DELETE ['001A'] {}", "unsupported", "unsupported");
    }

    @Test
    void eachIdGetsTheChangeUnlessOneStandsForMany() {
        String event = update("", "'Site':'s'");
        assertThat(trial.send(event.replace("'001A'", "'001A','001B'")))
                .isEqualTo("PARTIAL ['001A'] {Site='s'}; PARTIAL ['001B'] {Site='s'}");
        assertThat(trial.send(event.replace("'001A'", "'001A','001*'"))).isEqualTo("unsupported");
        assertThat(trial.send(event.replace("001A", "000000000000000AAA"))).isEqualTo("unsupported");
        assertThat(trial.send(event.replace("'001A'", "'001A',''"))).isEqualTo("missing_key");
        assertThat(trial.send(event.replace("'001A'", ""))).isEqualTo("missing_key");
        assertThat(trial.send(event.replace("Account", "Contact"))).isEqualTo("skipped");
    }

    @Test
    void aMissingHeaderPointsAtCamel() {
        assertThat(trial.send("{'Name':'Acme'}")).isEqualTo("unsupported");
        assertThat(trial.rejection().message()).contains("rawPayload=true");
    }

    @Test
    void aNullClearsOnCometDAndElsewhereOnlyIfListed() {
        String event = update("'changedFields':['Site']", "'Site':null,'Fax':null");
        assertThat(trial.send("{'data':{'schema':'s','payload':" + event + ",'event':{'replayId':1}}}"))
                .endsWith("{Fax=CLEAR Site=CLEAR}");
        assertThat(trial.send("{'replayId':1,'payload':" + event + "}")).endsWith("{Site=CLEAR}");
        assertThat(trial.send(update("'nulledFields':['Fax']", "'Site':null,'Type':'enriched'")))
                .endsWith("{Fax=CLEAR Type='enriched'}");
    }

    @Test
    void compoundsTakeTheNamesOfAnExport() {
        String fields = "'Name':{'FirstName':'Ana'},'Address':{'City':'Oslo'},'Site__c':{'Latitude':1.50},"
                + "'BillingAddress':{'City':'Lyon','State':null,'Street':null}";
        assertThat(trial.send(update("'changedFields':['BillingAddress','BillingAddress.State']", fields)))
                .endsWith("{BillingCity='Lyon' BillingState=CLEAR City='Oslo' FirstName='Ana' Site__Latitude__s=1.5}");
    }

    @Test
    void aParentListedAloneAndNullClearsAllPartsBeforeTheyAreRenamed() {
        Trial renamed =
                new Trial("key: [Id], columns: {city: string, Site__Longitude__s: decimal, ShippingCity: string},"
                        + " inputs: [{topic: in, format: salesforce, object: Account, fields: {city: BillingCity}}]");
        String fields = "'BillingAddress':null,'ShippingAddress':null,'Site__c':null";
        assertThat(renamed.send(update("'changedFields':['BillingAddress','Site__c']", fields)))
                .endsWith("{Site__Longitude__s=CLEAR city=CLEAR}");
    }

    @Test
    void aParentListedAloneClearsItsPartsHoweverTheNullIsSent() {
        Trial typed = new Trial("key: [Id], columns: {BillingCity: string, BillingXyz: string, Latitude: decimal},"
                + " inputs: [{topic: in, format: salesforce, object: Account}]");
        String address = "'changedFields':['BillingAddress']";
        assertThat(typed.send(update(address, "'BillingCity':null"))).endsWith("{BillingCity=CLEAR}");
        assertThat(typed.send(update(address, "'BillingAddress':{'Xyz':null}")))
                .endsWith("{BillingCity=CLEAR BillingXyz=CLEAR}");
        assertThat(typed.send(update(address, "'Latitude':null"))).endsWith("{}");
        assertThat(typed.send(update("'changedFields':['Location']", "'Location':null")))
                .endsWith("{Latitude=CLEAR}");
    }

    @Test
    void confluentsFlatFieldsAreListedUnderTheirParents() {
        String fields = "'Id':'001A','ReplayId':'1','_ObjectType':'x','_EventType':'y','Name':null,'FirstName':'Ana',"
                + "'LastName':null,'Salutation':null";
        assertThat(trial.send(update("'changedFields':['Name.FirstName','Name.Salutation']", fields)))
                .isEqualTo("PARTIAL ['001A'] {FirstName='Ana' Salutation=CLEAR}");
    }

    @Test
    void bitmapsAreDecodedOnlyWhereTheMembersBearThemOut() {
        String lists = "'changedFields':['0x06','3-0x03'],'nulledFields':['0x02','3-0x01']";
        String address = "'BillingAddress':{'Street':null,'City':'Lyon','State':null}";
        assertThat(trial.send(update(lists, "'Site':null,'Fax':'1'," + address + ",'Type':null")))
                .endsWith("{BillingCity='Lyon' BillingStreet=CLEAR Fax='1' Site=CLEAR}");
        assertThat(trial.send(update(lists, "'Fax':'1','Site':null," + address)))
                .isEqualTo("unsupported");
        assertThat(trial.send(update(lists, "'Fax':'1'"))).isEqualTo("unsupported");
        assertThat(trial.send("{'Fax':null,"
                        + update("'changedFields':['0x04']", "'Site':'s'").substring(1)))
                .isEqualTo("unsupported");
    }

    @Test
    void bitmapsNeedNoOrderWhereNothingIsNulledOrADiff() {
        String sorted = "{'Fax':null,'Site':'s',%s";
        String lists = "'changedFields':['0x400002'],'nulledFields':[%s],'diffFields':[%s]";
        assertThat(Stream.of(
                        lists.formatted("", ""),
                        lists.formatted("'0x00'", "'0x0'"),
                        lists.formatted("'0x02'", ""),
                        lists.formatted("", "'0x02'")))
                .map(header -> trial.send(sorted.formatted(update(header, "").substring(1))))
                .containsExactly(
                        "PARTIAL ['001A'] {Site='s'}", "PARTIAL ['001A'] {Site='s'}", "unsupported", "unsupported");
    }

    @Test
    void aDiffIsNeverTakenForTheText() {
        assertThat(trial.send(update("", "'Notes':{'diff':'" + DIFF + "'}"))).endsWith("{Notes=DIFF}");
        assertThat(trial.send(update("'changedFields':['0x02'],'diffFields':['0x02']", "'Notes':'" + DIFF + "'")))
                .endsWith("{Notes=DIFF}");
        assertThat(trial.send(update("", "'Notes':'" + DIFF + "'"))).endsWith("{Notes=DIFF}");
        assertThat(trial.send(update("", "'Notes':{'diff':'" + DIFF.substring(DIFF.indexOf('+')) + "'}")))
                .endsWith("{Notes=DIFF}");
        assertThat(trial.send(update("'diffFields':['Notes']", "'Notes':'--- no hash'")))
                .isEqualTo("unsupported");
    }

    @Test
    void aDiffHealsWhenItsBaseArrives() throws Exception {
        String hash =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest("a\r\nç".getBytes(UTF_8)));
        trial.send(event("UPDATE", 2000, "", "'Notes':{'diff':'--- \\n+++ " + hash + "\\n@@ -2,1 +2,1 @@\\n-b\\n+ç'}"));
        assertThat(trial.versions()).map(version -> version.row().toString()).containsExactly("{}");
        trial.send(event("CREATE", 1000, "", "'Notes':'a\\r\\nb'"));
        assertThat(trial.versions())
                .map(version -> version.row().get("Notes"))
                .containsExactly(Literal.ofText("a\r\nb"), Literal.ofText("a\r\nç"));
    }

    @Test
    void theShortIdOfAReportIsTheSameKeyAsTheFeeds() {
        Trial both = new Trial("key: [id], columns: {Name: string}, inputs: [{topic: in, time: t, rows: full},"
                + " {topic: feed, format: salesforce, object: Account, fields: {id: Id}}]");
        for (String id : List.of("0015f00002J9YYE", "0015f00002J9YYEAA3")) {
            assertThat(both.send("{'t':0,'id':'" + id + "'}")).isEqualTo("FULL ['0015f00002J9YYEAA3'] {}");
        }
        assertThat(both.send("{'t':0,'id':'0014H00002LbR7Q'}")).isEqualTo("FULL ['0014H00002LbR7QQAV'] {}");
        assertThat(Trial.of("", "").send("{'t':0,'id':'0015f00002J9YYE'}")).isEqualTo("PARTIAL ['0015f00002J9YYE'] {}");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void anExportAmongTheLiveEventsAddsNoVersion(int arrivesAt) {
        Trial both = new Trial("""
                key: [Id],
                columns: {BillingCity: string, Fax: string, Active__c: boolean, Since__c: date, CreatedDate: timestamp,
                          Revenue__c: 'decimal(9,2)', Staff__c: long, Site__Latitude__s: decimal},
                inputs: [{topic: in, format: salesforce, object: Account}, {topic: export, time: SystemModstamp, rows: full}]
                """);
        List<String> feed = List.of(
                event("CREATE", 1_760_000_000_000L, "'nulledFields':[]", """
                        'BillingAddress':{'City':'Lyon','State':null},'Fax':null,'Active__c':true,'Since__c':-86400000,
                        'CreatedDate':1760000000000,'Revenue__c':1200.5,'Staff__c':12.0,'Site__c':{'Latitude':45.75}"""),
                event("UPDATE", 1_760_000_100_000L, "", "'Staff__c':13,'Since__c':'1969-12-31T00:00:00.000Z'"));
        String export = """
                {'ID':'001A','SYSTEMMODSTAMP':'2025-10-09T08:54:00.000+0000','BILLINGCITY':'Lyon','ACTIVE__C':'true',
                'SINCE__C':'1969-12-31','CREATEDDATE':'2025-10-09T08:53:20.000Z','REVENUE__C':'1.2005E3','STAFF__C':'12.0',
                'SITE__LATITUDE__S':'45.750'}""";
        feed.subList(0, arrivesAt).forEach(both::send);
        both.sendTo("export", null, Trial.json(export), Map.of());
        feed.subList(arrivesAt, 2).forEach(both::send);

        assertThat(both.changes).hasSize(3);
        assertThat(both.versions())
                .map(version -> version.from() + " " + version.row().size() + " "
                        + version.row().get("Staff__c"))
                .containsExactly("1760000000000000 7 12", "1760000100000000 7 13");
    }
}
