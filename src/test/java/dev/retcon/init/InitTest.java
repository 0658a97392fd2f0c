package dev.retcon.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the text of files, a backslash and an n stand for a line break, and in JSON apostrophes stand for quotes. */
class InitTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        12                   | -7                   | long
        12                   | 00150                | string
        12                   | +49                  | string
        12                   | 1e3                  | string
        12                   | 92233720368547758070 | string
        12                   | 1.50                 | decimal
        12                   | NULL                 | long
        12,5                 | 1.234,5              | decimal
        1.234                | 12,5                 | decimal
        1,234                | 2,345                | string
        1.234                | 2.345                | string
        12,5                 | 12.5                 | string
        TRUE                 | false                | boolean
        1                    | 0                    | long
        2025-01-02           | 26.03.2025           | date
        2025-01-02           | 2025-01-02 10:00     | timestamp
        2025-01-02           | 2025-02-30           | string
        3/4/2025             | 13/4/2025 9:30       | timestamp
        13/4/2025            | 4/13/2025            | string
        2025-01-02           | 2025-01-02T10:00:00.123456789Z | string
        """)
    void aTypeTakesEveryCell(String one, String other, String type) throws IOException {
        Proposal proposal = Proposal.of(file("a.csv", "id;ts;v\\na;2025-01-01;" + one + "\\nb;2025-01-01;" + other));

        assertThat(proposal.table().columns().get("v")).hasToString(type);
        assertThat(proposal.history(folder, proposal.table(), "id")).containsExactly("a", "b");
    }

    @Test
    void digitsStayTextWhereTheSourceOrTheNameSaysSo() throws IOException {
        assertThat(types(file("a.json", "{'id':1,'ts':1735689600,'a':'12','b':12,'c':{'d':1},'e':null}")))
                .isEqualTo("{id=long, a=string, b=long, c=json, e=string}");
        assertThat(types(file("a.csv", "id,ts,Zip Code,seats\\n1,2025-01-01,12345,5")))
                .isEqualTo("{id=string, Zip Code=string, seats=long}");
    }

    @Test
    void theLastRowOfALongFileCounts() throws IOException {
        String rows = IntStream.range(0, 24_000)
                .mapToObj(row -> "k" + row % 12_000 + ",2025-01-0" + (1 + row / 12_000) + "," + row + ",\\n")
                .collect(Collectors.joining());

        Proposal proposal = Proposal.of(file("a.csv", "id,ts,n,note\\n" + rows + "z,2025-01-03,00150,x"));

        assertThat(proposal.table().columns().get("n")).isEqualTo(ColumnType.STRING);
        assertThat(proposal.input().rows()).isEqualTo(Input.Rows.PARTIAL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        user_id,shop_id,ts\\na,b,2025-01-01         | The candidates are: user_id, shop_id. Give --key  | --key shop_id
        id,paid,sent\\na,2025-01-01,2025-01-02      | The candidates are: paid, sent. Give --time       | --time sent
        id,birthday\\na,1990-01-01                  | or --time none                                    | --time none
        id,ts\\na,03/04/2025                        | d/M/yyyy if the day does, or --time-format M/d/yyyy | --time-format d/M/yyyy
        id,v\\na,1\\na,2                            | --set FIELD=TIME                                  | --set at=2025-01-01
        id,ts\\na,2025_01                           | The candidates are: ts.                           | --time-format yyyy_MM
        a,2025-01-01\\nb,2025-01-02                 | give one with --header                            | --header id,ts
        """)
    void whatIsOpenIsAskedFor(String csv, String question, String answer) throws IOException {
        String file = file("2025-01-01.csv", csv);
        Outcome asked = Proposal.init(file);
        assertThat(asked.exitCode()).isNotZero();
        assertThat(asked.out()).isEmpty();
        assertThat(asked.err()).contains(question);

        Proposal proposal = Proposal.of((file + " " + answer).split(" "));
        assertThat(proposal.history(folder, proposal.table(), "valid_from")).isNotEmpty();
    }

    @Test
    void aRowOfTotalsIsNamedAsTheCause() throws IOException {
        String file = file("in.csv", "id,updated_at,fee\na,2025-01-01,1\nTotal,-,1\n");
        assertThat(Proposal.init(file).err()).contains("updated_at", "such as a total");
        assertThat(Proposal.init(file, "--time", "updated_at").err()).contains("such as a total");
    }

    @Test
    void anIdWithADecimalPointIsStillTheKey() throws IOException {
        String file = file("in.csv", "id,updated_at,name\n7.0,2025-01-01,Ada\n8.0,2025-01-01,Bo\n");
        assertThat(Proposal.of(file).table().key()).containsExactly("id");
    }

    @Test
    void aMisspelledAnswerGetsTheNearestField() throws IOException {
        Outcome outcome = Proposal.init(file("a.csv", "email,ts\\na,2025-01-01"), "--key", "emial");

        assertThat(outcome.exitCode()).isEqualTo(2);
        assertThat(outcome.err()).contains("The nearest field is email");
    }

    @Test
    void aReportWithATitleAndOddNamesWorks() throws IOException {
        Proposal proposal = Proposal.of(
                file(
                        "a.csv",
                        "Report, May;;;;\\n\\nId;Last Modified;is_current;a: #b;null\\n7;2025-01-01;x;1,5;y\\n\\nConfidential"));

        assertThat(proposal.table().columns()).containsOnlyKeys("Id", "source_is_current", "a: #b", "null");
        assertThat(proposal.history(folder, proposal.table(), "source_is_current,a: #b,null"))
                .containsExactly("x,1.5,y");
    }

    @Test
    void columnsThatAlwaysChangeAreSuggestedForTrackExcept() throws IOException {
        String rows = IntStream.rangeClosed(1, 6)
                .mapToObj(day -> "a,2025-01-0" + day + "," + day / 4 + ",e" + day + "\\n")
                .collect(Collectors.joining());

        assertThat(Proposal.of(file("a.csv", "id,ts,tier,etag\\n" + rows)).text())
                .contains("# track_except: [etag] ");
    }

    @Test
    void debeziumsSchemaGivesTheColumnsOfEachTable() throws IOException {
        String event = """
                {'schema':{'type':'struct','fields':[{'field':'op','type':'string'},{'field':'after','type':'struct','fields':[
                {'field':'id','type':'int32'},{'field':'rate','type':'double'},{'field':'day','type':'string'},
                {'field':'born','type':'int32','name':'io.debezium.time.Date'},
                {'field':'sum','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2','connect.decimal.precision':'9'}}]}]},
                'payload':{'op':'c','source':{'table':'%s','ts_ms':1735689600000},'after':{'id':%d,'rate':2,'day':'2025-01-01','born':null,'sum':'AJY='}}}
                """;
        Proposal proposal =
                Proposal.of(file("a.json", "{'ts_ms':1}" + event.formatted("people", 1) + event.formatted("shops", 2)));

        assertThat(proposal.table().columns())
                .hasToString("{id=long, rate=decimal, day=string, born=date, sum=decimal(9,2)}");
        assertThat(proposal.history(folder, proposal.job().table("shops"), "id,sum"))
                .containsExactly("2,1.50");
    }

    @Test
    void anAvroFilesSchemaGivesTheColumns() throws IOException {
        Schema schema = new Schema.Parser().parse("""
                {'type':'record','name':'R','fields':[{'name':'id','type':'string'},{'name':'rate','type':['null','double']},
                {'name':'updated_at','type':{'type':'long','logicalType':'timestamp-millis'}},
                {'name':'born','type':['null',{'type':'int','logicalType':'date'}]}]}""".replace('\'', '"'));
        GenericRecord row = new GenericData.Record(schema);
        row.put("id", "7");
        row.put("updated_at", 1_735_689_600_000L);
        Path file = folder.resolve("a.avro");
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.create(schema, file.toFile()).append(row);
        }

        Proposal proposal = Proposal.of(file.toString());

        assertThat(proposal.table().columns()).hasToString("{id=string, rate=decimal, born=date}");
        assertThat(proposal.history(folder, proposal.table(), "id,valid_from"))
                .containsExactly("7,2025-01-01T00:00:00.000000Z");
    }

    @Test
    void anExportJoinsItsFeedAndSparesTheFeedsOtherColumns() throws IOException {
        Proposal proposal = Proposal.of(
                file(
                        "export.csv",
                        "Record ID,First Name,closedate,Last Modified Date\\n7,Ana,2025-03-01 10:00,2025-02-01 00:00"),
                file(
                        "journal.json",
                        "{'journalEvents':[{'action':'UPDATE','objectTypeId':'0-1','objectId':7,'occurredAt':'2025-01-01T00:00:00Z','propertyChanges':{'firstname':'A','seats':'5','closedate':'1740823200000'}}]}"));

        assertThat(proposal.table().columns()).containsOnlyKeys("objectId", "firstname", "seats", "closedate");
        assertThat(proposal.table().columns().get("closedate")).hasToString("timestamp");
        assertThat(proposal.history(folder, proposal.table(), "objectId,firstname,seats"))
                .containsExactly("7,A,5", "7,Ana,5");
    }

    @Test
    void salesforcesFieldHistoryGetsAPivot() throws IOException {
        Proposal proposal = Proposal.of(file("AccountHistory.csv", """
                Id,AccountId,CreatedById,CreatedDate,Field,OldValue,NewValue
                h1,A1,u,2025-01-01,created,,
                h2,A1,u,2025-01-01,Seats__c,,12
                h3,A1,u,2025-02-01,Industry,,Food
                h4,A1,u,2025-03-01,Seats__c,12,
                """));

        assertThat(proposal.table().columns()).hasToString("{AccountId=string, Seats__c=long, Industry=string}");
        assertThat(proposal.history(folder, proposal.table(), "Seats__c,Industry"))
                .containsExactly("12,", "12,Food", ",Food");
    }

    @Test
    void theReadmeShowsWhatInitPrints() throws IOException {
        String readme = Files.readString(Path.of("README.md"));
        String file = file("customer.csv", StringUtils.substringBetween(readme, "customer.csv <<'END'\n", "END"));

        assertThat(readme).contains(Proposal.of(file, "--name", "crm").text().replace(file, "customer.csv"));
    }

    private static String types(String file) {
        return Proposal.of(file).table().columns().toString();
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace("\\n", "\n").replace('\'', '"'))
                .toString();
    }
}
