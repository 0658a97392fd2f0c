package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.engine.model.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRecordsTest {
    /** A tilde is a line end. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a':1}~~{'b':2}~                        | 1 {'a':1}; 3 {'b':2}
            {'a':1}{'b':2} {'c':3},~{'d':4}          | 1 {'a':1}; 1 {'b':2}; 1 {'c':3}; 2 {'d':4}
            [{'a':1},{'b':[2]}]~[]~[{'c':'}]'},]     | 1 {'a':1}; 1 {'b':[2]}; 3 {'c':'}]'}
            {'a':1.10,'a':1e999}                     | 1 {'a':1.10,'a':1e999}
            42~{'a':1}~'x'~null~oops {'b':2}         | 1 malformed; 2 {'a':1}; 3 malformed; 4 malformed; 5 malformed
            [{'a':1},7,[{'b':2}],{'c':3}]            | 1 {'a':1}; 1 malformed; 1 malformed; 1 {'c':3}
            [{'a':1},{'b':,'x':{}}]~[{'c':3}]        | 1 malformed; 2 {'c':3}
            {'a':1} x~{'a':1},'b':2}~{'a':1}}~{'c':3} | 1 malformed; 2 malformed; 3 malformed; 4 {'c':3}
            {'a':1}~[INFO] started~{'b':2}           | 1 {'a':1}; 2 malformed; 3 {'b':2}
            [{'a':1},{'b':~[{'c':3}]~[{'d':4}]       | 1 malformed; 2 {'c':3}; 3 {'d':4}
            {'a':1}~{'b':                            | 1 {'a':1}; 2 malformed
            {'b':~42~{'c':3}                         | 1 malformed; 2 malformed; 3 {'c':3}
            {'b':~{'c':[~{'d':4,~{'e':5}~{'f':6}     | 1 malformed; 2 malformed; 3 malformed; 4 {'e':5}; 5 {'f':6}
            {'a':1},~{'b':2~{'c':3},                 | 1 {'a':1}; 2 malformed; 3 {'c':3}
            {'a':'one~two'}~{'c':3}                  | 1 malformed; 2 malformed; 3 {'c':3}
            [~{'a':1},~7,~{'b':2}~]~{'c':3}          | 2 {'a':1}; 3 malformed; 4 {'b':2}; 6 {'c':3}
            """)
    void findsTheRecords(String text, String expected) {
        for (String lineEnd : new String[] {"\n", "\r\n", "\r"}) {
            assertThat(Reading.of(text.replace("~", lineEnd)).results).containsExactly(expected.split("; "));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        [{'a':1},{'b':,'x':{}},{'c':3}]         | 1 | Unexpected character
        [~ {'a':1},~ {'b':2}                    | 3 | cut short
        {'a':1}~{~ 'a':?~}~{'b':2}              | 3 | Unexpected character
        [~ {~  'a':1~ },~  'n':2~ },~ {'b':2}~] | 5 | Unexpected character
        [~{'a':1}~{'b':2}~]                     | 3 | Unexpected character
        {~'a':1,                                | 2 | cut short
        {'a':1}~{'b':2~'o':~{'id':3}~}          | 3 | Unexpected character
        {'a':1}~{'b':?,'o':~{'id':3}~}          | 2 | Unexpected character
        {'a':1}~{'b':2,'o'~  {'id':3}~}         | 3 | Unexpected character
        {'a':1}~{'o':[~{'id':3},~{'id':4}       | 4 | cut short
        {'a':1}~{'o':[~  {'id':3}~{'b':2}       | 4 | Unexpected character
        """)
    void otherBrokenSyntaxEndsTheFile(String text, int line, String cause) {
        for (String lineEnd : new String[] {"\n", "\r\n", "\r"}) {
            assertThatThrownBy(() -> Reading.of(text.replace("~", lineEnd)))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContainingAll("Line " + line + " ", cause);
        }
    }

    @Test
    void aRecordOverSeveralLinesGoesOnAsItIsWritten() {
        String record = "{\r\n  'a': 1.10,\r\n  'é': '" + "😀".repeat(200) + "'\r\n}";

        assertThat(Reading.of("[" + (record + ",\r\n").repeat(50) + "]").results)
                .hasSize(50)
                .endsWith("197 " + record);
    }

    @Test
    void aNestedObjectIsNoRecordWhereverTheLinesBreak() {
        String[] tokens = "{ 'o' : { 'id' : 1 } , 'l' : [ {'id':2} , {'id':'}\\''} , [ ] ] }".split(" ");
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            String record = Arrays.stream(tokens)
                    .map(token -> token + List.of("", "", "\n", "\n  ").get(random.nextInt(4)))
                    .collect(Collectors.joining())
                    .strip();
            assertThat(Reading.of("{'a':1}\n" + record).results).containsExactly("1 {'a':1}", "2 " + record);
        }
    }

    @Test
    void aLineCutShortAnywhereCostsOnlyItself() {
        String line = "{'id':'a\\'b','n':-1.5e3,'o':{'p':[1,{'q':null},[true]]},'z':{}}";
        for (int cut = 1; cut < line.length(); cut++) {
            assertThat(Reading.of("{'a':1}\n" + line.substring(0, cut) + "\n{'b':2}\n{'c':3}").results)
                    .as("cut at %d", cut)
                    .containsExactly("1 {'a':1}", "2 malformed", "3 {'b':2}", "4 {'c':3}");
        }
    }

    @Test
    void aLineCutShortCostsOnlyItselfWhenTheNextIsBadToo() {
        String line = "{'id':'a','n':[1,2],'o':{'p':null}}";
        for (String next : new String[] {"42", "'text'", "connection reset", "'q':1,"}) {
            for (int cut = 2; cut < line.length(); cut++) {
                String file = "{'a':1}\n" + line.substring(0, cut) + "\n" + next + "\n{'b':2}\n{'c':3}";
                assertThat(Reading.of(file).results)
                        .as(file)
                        .containsExactly("1 {'a':1}", "2 malformed", "3 malformed", "4 {'b':2}", "5 {'c':3}");
            }
        }
        assertThat(Reading.of("{'a':1}\n{'b':2,\n'c':3}").results).containsExactly("1 {'a':1}", "2 {'b':2,\n'c':3}");
    }

    @Test
    void badUtf8EndsTheFile() {
        assertThatThrownBy(() -> Reading.of("{\"b\":2}\n{\"a\":\"Zoë\"}".getBytes(ISO_8859_1)))
                .hasMessageContainingAll("Line 2 ", "--encoding");
    }

    @Test
    void aRecordMayHaveSixteenMebibytes() {
        String fits = "{'a':'" + "x".repeat(Lines.MAX_RECORD_BYTES - 8) + "'}";
        assertThat(Reading.of("[" + fits + "," + fits.replace("'a'", "'ab'") + ",{'b':2}]").results)
                .containsExactly("1 16777216 bytes", "1 over_limit", "1 {'b':2}");
    }

    @Test
    void endlessNestingIsOverTheLimit() {
        assertThat(Reading.of("{'a':" + "[".repeat(5000) + "]".repeat(5000) + "}\n{'b':2}").results)
                .containsExactly("1 over_limit", "2 {'b':2}");
    }
}
