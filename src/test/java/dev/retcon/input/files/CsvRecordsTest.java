package dev.retcon.input.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.engine.model.Refusal;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvRecordsTest {
    /** A tilde is a line end. */
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            id,name~007,' a,''b'''~~,~8,~9,x          => 2 {'id':'007','name':' a,\\'b\\''} + 5 {'id':'8'} + 6 {'id':'9','name':'x'}
            Export, all;;~;;~ ID ;Ts;x~1;2;a,b      => 4 {'ID':'1','Ts':'2','x':'a,b'}
            {Export}~id,ts~1,2                      => 3 {'id':'1','ts':'2'}
            Name,Export~~id|ts~1|2                  => 4 {'id':'1','ts':'2'}
            id\tname~1\t5' nail                     => 2 {'id':'1','name':'5\\' nail'}
            'id'\t'x'\t'name'~'1'\t\t'a'            => 2 {'id':'1','name':'a'}
            sep=^~id^name~1^a                       => 3 {'id':'1','name':'a'}
            id, name, ts~1, 'a, b', 2               => 2 {'id':'1','name':'a, b','ts':'2'}
            id~1~id~2                               => 2 {'id':'1'} + 4 {'id':'2'}
            id,name~1,a,b~2,a,~3,c                  => 2 malformed + 3 malformed + 4 {'id':'3','name':'c'}
            ,id,~0,1,~1,2,x                         => 2 {'column_1':'0','id':'1'} + 3 malformed
            id,id,x,x~1,1,a,b~1,2~,3                => 2 {'id':'1','x':'a'} + 3 malformed + 4 {'id':'3'}
            id,name~1,'a~2,b~3,'c'~4,'d~5           => 2 malformed + 3 {'id':'2','name':'b'} \
            + 4 {'id':'3','name':'c'} + 5 malformed + 6 {'id':'5'}
            id,tags~1,'[1,2]'~2,[x                  => 2 {'id':'1','tags':[1,2]} + 3 {'id':'2','tags':'[x'}
            """)
    void findsTheRecords(String text, String expected) {
        for (String lineEnd : new String[] {"\n", "\r\n", "\r"}) {
            assertThat(Reading.of(text.replace("~", lineEnd)).results).containsExactly(expected.split(" \\+ "));
        }
    }

    @Test
    void keepsLineBreaksInQuotes() {
        assertThat(Reading.of("id,name\r\n1,'a\r\nb\n'\r\n2,c").results)
                .containsExactly("2 {'id':'1','name':'a\\r\\nb\\n'}", "5 {'id':'2','name':'c'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ; | 12,50 / -0,125 / 1.234,5 / 1 234,5 / 1,5E3 | 12.50 / -0.125 / 1234.5 / 1234.5 / 1.5E3
            ; | 1,234 / 1.234 / 12,5                       | 1.234 / 1234 / 12.5
            ; | 1,234 / 1.234 / 12.5                       | 1234 / 1.234 / 12.5
            ; | 1,234 / 1.234 / 7                          | 1,234 / bad_value / 7
            ; | 1,234 / 1,5 / 1.5                          | 1,234 / 1.5 / 1.5
            , | 1,234 / 1.234                              | 1,234 / 1.234
            , | 1,234 / 1,234,567 / 12,34,567.5            | 1234 / 1234567 / 1234567.5
            , | 1.234 / 12,50                              | bad_value / 12.50
            , | 1,2,3 / n.a. / - / 12 34                   | 1,2,3 / n.a. / - / 12 34
            """)
    void settlesNumbersByTheWholeColumn(String separator, String cells, String expected) {
        StringBuilder text = new StringBuilder("spend" + separator + "id\n");
        List.of(cells.split(" / "))
                .forEach(cell -> text.append("'").append(cell).append("'\n"));
        assertThat(Reading.of(text.toString()).results)
                .map(result -> result.replaceAll("^\\d+ |\\{'spend':'|'}", ""))
                .containsExactly(expected.split(" / "));
    }

    @Test
    void anotherNumericColumnSettlesANumberAndTextIsLeftAlone() {
        assertThat(Reading.of("visits;spend;name\n1.234;0,5;1,5").results)
                .containsExactly("2 {'visits':'1234','spend':'0.5','name':'1,5'}");
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, Zoë €", "windows-1250, Dvořák", "windows-1251, Привет", "Shift_JIS, 東京"})
    void anotherEncodingIsReadWhenItIsNamedAndRefusedHoweverLateItShows(Charset encoding, String name) {
        byte[] bytes =
                ("id,name\n" + ("1," + "a".repeat(900) + "\n").repeat(3000) + "2," + name + "\n").getBytes(encoding);

        assertThat(Reading.of(new ByteArrayInputStream(bytes), Map.of(), encoding).results)
                .hasSize(3001)
                .endsWith("3002 {'id':'2','name':'" + name + "'}");
        assertThatThrownBy(() -> Reading.of(bytes))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("Line 3002 ", "--encoding windows-1252");
    }

    @Test
    void aRowPastTheLimitCostsOnlyItself() {
        assertThat(Reading.of("id\n" + "x".repeat(Lines.MAX_RECORD_BYTES + 9) + "\n" + ",".repeat(20_000) + "\n2")
                        .results)
                .containsExactly("2 over_limit", "3 malformed", "4 {'id':'2'}");
    }

    @Test
    void refusesAFileWithoutAHeader() {
        assertThatThrownBy(() -> Reading.of("1,2025-01-01\n2,2025-01-02\n"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("no CSV header")
                .hasMessageContaining("names id or ts");
    }

    @Test
    void twoQuotesAreEmptyTextUnlessTheHeaderHasQuotes() {
        assertThat(Reading.of("id,ts,name\n1,2,''\n1,3,\n").results)
                .containsExactly("2 {'id':'1','ts':'2','name':''}", "3 {'id':'1','ts':'3'}");
        assertThat(Reading.of("'id','ts','name'\n'1','2',''\n").results).containsExactly("2 {'id':'1','ts':'2'}");
    }

    @Test
    void aFooterIsSkippedAndNamed() {
        Reading reading = Reading.of("id,ts\n1,2\n,\nAccounts by tier,\n\n'By Lene, today'\n");

        assertThat(reading.results).containsExactly("2 {'id':'1','ts':'2'}");
        assertThat(reading.messages).singleElement().asString().contains("footer", "line 4");
    }

    @Test
    void whatRowsFollowOrNoEmptyRowPrecedesIsNoFooter() {
        Reading reading = Reading.of("id,ts\n\n1\n2,3\n4\n");

        assertThat(reading.results).containsExactly("3 {'id':'1'}", "4 {'id':'2','ts':'3'}", "5 {'id':'4'}");
        assertThat(reading.messages).isEmpty();
    }
}
