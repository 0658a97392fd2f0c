package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Runs each row of the manual's table of tools on a change, a record about something else, and a delete. */
class ToolsOfTheManualTest {
    private static final String CHANGED = "FULL ['7'] {name='Ana'}";
    private static final String DELETED = "DELETE ['7'] {}";

    @Test
    void pipedrive() throws IOException {
        Trial trial = of("Pipedrive");
        String meta = "{'meta':{'entity_id':'7','timestamp':'2025-01-01T00:00:00.000Z','version':'2.0',";
        assertThat(trial.send(meta
                        + "'entity':'person','action':'change'},'data':{'id':7,'name':'Ana'},'previous':{'name':'A'}}"))
                .isEqualTo(CHANGED);
        assertThat(trial.send(meta + "'entity':'deal','action':'delete'},'data':null,'previous':{'id':7}}"))
                .isEqualTo("skipped");
        assertThat(trial.send(meta + "'entity':'person','action':'delete'},'data':null,'previous':{'id':7}}"))
                .isEqualTo(DELETED);
    }

    @Test
    void zoho() throws IOException {
        Trial trial = of("Zoho");
        String start = "{'server_time':1735689600000,'ids':['7'],";
        assertThat(trial.send(start + "'module':'Leads','operation':'insert'}")).isEqualTo("skipped; PARTIAL ['7'] {}");
        assertThat(
                        trial.send(
                                start
                                        + "'module':'Leads','operation':'update','affected_values':[{'record_id':'7','values':{'Company':'Rook'}}]}"))
                .isEqualTo("PARTIAL ['7'] {company='Rook'}; skipped");
        assertThat(trial.send(start + "'module':'Deals','operation':'delete','affected_values':[]}"))
                .isEqualTo("skipped; skipped");
        assertThat(trial.send(start + "'module':'Leads','operation':'delete','affected_values':[]}"))
                .isEqualTo("skipped; " + DELETED);
    }

    @Test
    void dataverse() throws IOException {
        Trial trial = of("Dataverse");
        String start =
                "{'PrimaryEntityId':'7','OperationCreatedOn':'/Date(1735689600000)/','InputParameters':[{'key':'Target','value':";
        assertThat(
                        trial.send(
                                start
                                        + "{'Attributes':[{'key':'name','value':'Ana'},{'key':'fax','value':null}]}}],'PrimaryEntityName':'contact','MessageName':'Update'}"))
                .isEqualTo("PARTIAL ['7'] {name='Ana'}; PARTIAL ['7'] {fax=CLEAR}");
        assertThat(trial.send(start + "{'Id':'7'}}],'PrimaryEntityName':'lead','MessageName':'Delete'}"))
                .isEqualTo("skipped");
        assertThat(trial.send(start + "{'Id':'7'}}],'PrimaryEntityName':'contact','MessageName':'Delete'}"))
                .isEqualTo(DELETED);
    }

    @Test
    void stripe() throws IOException {
        Trial trial = of("Stripe");
        String start =
                "{'id':'evt_1','object':'event','created':1735689600,'data':{'object':{'id':'7','created':1600000000,'object':";
        assertThat(trial.send(start + "'customer'}},'type':'customer.updated'}"))
                .isEqualTo("FULL ['7'] {created=1600000000 object='customer'}");
        assertThat(trial.time()).isEqualTo("2025-01-01T00:00:00Z");
        assertThat(trial.send(start + "'subscription'}},'type':'customer.subscription.deleted'}"))
                .isEqualTo("skipped");
        assertThat(trial.send(start + "'customer'}},'type':'customer.deleted'}"))
                .isEqualTo(DELETED);
    }

    @Test
    void canal() throws IOException {
        Trial trial = of("Canal");
        String start = "{'es':1735689600000,'data':[{'id':'7','name':'Ana'}],'isDdl':false,'type':";
        assertThat(trial.send(start + "'UPDATE'}")).isEqualTo(CHANGED);
        assertThat(trial.send("{'es':1735689600000,'data':null,'isDdl':true,'type':'ALTER'}"))
                .isEqualTo("skipped");
        assertThat(trial.send(start + "'DELETE'}")).isEqualTo(DELETED);
    }

    @Test
    void singerAndAirbyte() throws IOException {
        assertThat(
                        of("Singer")
                                .send(
                                        "[{'type':'STATE'},{'type':'RECORD','time_extracted':'2025-01-01','record':{'id':7,'name':'Ana'}}]"))
                .isEqualTo("skipped; " + CHANGED);
        String start = "{'id':7,'name':'Ana','_ab_cdc_updated_at':'2025-01-01','_ab_cdc_deleted_at':";
        assertThat(of("Airbyte").send("[" + start + "null}," + start + "'2025-01-01'}]"))
                .isEqualTo(CHANGED + "; " + DELETED);
    }

    private static Trial of(String tool) throws IOException {
        String row = Files.readAllLines(Path.of("docs/formats.md")).stream()
                .filter(line -> line.startsWith("| " + tool))
                .findFirst()
                .orElseThrow();
        return new Trial(Pattern.compile("`(.*?)`")
                .matcher(row)
                .results()
                .map(input -> "{topic: in, " + input.group(1) + "}")
                .collect(Collectors.joining(", ", "key: [id], inputs: [", "]")));
    }
}
