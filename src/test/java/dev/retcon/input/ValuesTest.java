package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.input.value.Numbers;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1.0                        | 1
            12.50                      | 12.5
            -12.05                     | -12.05
            -7                         | -7
            1.5e1                      | 15
            -0.0                       | 0
            -0                         | 0
            0e99999999999999999999     | 0
            1.25E3                     | 1250
            -125e-5                    | -0.00125
            0.10000000000000000001     | 0.10000000000000000001
            ''                         | ''
            [1.0, null, {'b':null,'a':[ ]}] | [1,null,{'a':[],'b':null}]
            {'b':null,'a':{'c':true}}  | {a={c=true} b=CLEAR}
            null                       | CLEAR
            """)
    void untypedValuesHaveOneSpelling(String sent, String kept) {
        assertThat(Trial.numbered("").send("{'id':1,'t':1,'v':" + sent + "}"))
                .isEqualTo("PARTIAL ['1'] {v=" + kept + "}");
    }

    @Test
    void numbersAreSpelledAsBigDecimalSpellsThem() {
        Random random = new Random(1);
        for (int i = 0; i < 5_000; i++) {
            String number = (random.nextInt(2_001) - 1_000) + "." + "0".repeat(random.nextInt(3)) + random.nextInt(200)
                    + "e" + (random.nextInt(21) - 10);
            assertThat(Numbers.plain(number))
                    .isEqualTo(new BigDecimal(number).stripTrailingZeros().toPlainString());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            string       | 72.0                        | '72'
            string       | true                        | 'true'
            string       | ''                          | ''
            string       | ' a '                       | ' a '
            string       | [1]                         | bad_value
            string       | {'a':1}                     | bad_value
            long         | '72'                        | 72
            long         | ' +007 '                    | 7
            long         | 7.2e1                       | 72
            long         | -9223372036854775808        | -9223372036854775808
            long         | 9223372036854775808         | bad_value
            long         | 72.5                        | bad_value
            long         | true                        | bad_value
            long         | ''                          | CLEAR
            decimal      | '12.50'                     | 12.5
            decimal      | '.5'                        | 0.5
            decimal      | '1,234'                     | bad_value
            decimal      | 'N/A'                       | bad_value
            decimal      | '1e99999'                   | over_limit
            decimal(4,2) | 12.5                        | 12.50
            decimal(4,2) | -99                         | -99.00
            decimal(4,2) | '1.2300'                    | 1.23
            decimal(4,2) | 1.234                       | bad_value
            decimal(4,2) | 100                         | bad_value
            decimal(2,2) | 0                           | 0.00
            decimal(2,0) | 12.0                        | 12
            boolean      | 'TRUE'                      | true
            boolean      | 0                           | false
            boolean      | 'yes'                       | bad_value
            boolean      | 2                           | bad_value
            date         | '2025-03-26'                | '2025-03-26'
            date         | '2025-03-26T00:00:00+02:00' | '2025-03-26'
            date         | '2025-03-26T10:00:00Z'      | bad_value
            date         | '2025-02-30'                | bad_value
            date         | 1742947200000               | bad_value
            timestamp    | '2025-03-26 12:31:45.822+01'| '2025-03-26T11:31:45.822000Z'
            timestamp    | '0001-01-01'                | '0001-01-01T00:00:00.000000Z'
            timestamp    | '2025-01-01T00:00:00.1234567Z' | '2025-01-01T00:00:00.123456Z'
            timestamp    | '1742992305822'             | bad_value
            timestamp    | ''                          | CLEAR
            json         | {'b':null,'a':1.0}          | {'a':1,'b':null}
            json         | ''                          | ''
            json         | null                        | CLEAR
            """)
    void aTypeConvertsWhatPlainlyFits(String type, String sent, String result) {
        Trial trial = Trial.of("time_type: number, columns: {v: '" + type + "'}", "");
        assertThat(trial.send("{'id':1,'t':1,'other':1,'v':" + sent + "}"))
                .isEqualTo(result.contains("_") ? result : "PARTIAL ['1'] {v=" + result + "}");
    }

    @Test
    void timeUnitLetsNumbersIntoDatesAndTimestamps() {
        Trial trial = Trial.of("columns: {d: date, s: timestamp}", "time_unit: ms");
        assertThat(trial.send("{'id':1,'t':1,'d':-86400000,'s':'-1'}"))
                .isEqualTo("PARTIAL ['1'] {d='1969-12-31' s='1969-12-31T23:59:59.999000Z'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            string | 72     | ['72']
            string | '72'   | ['72']
            string | 72.0   | ['72']
            string | ' 72'  | [' 72']
            string | '072'  | ['072']
            long   | '72'   | [72]
            long   | 72.0   | [72]
            long   | 'x'    | bad_value
            long   | ''     | missing_key
            string | null   | missing_key
            string | ' \\t' | missing_key
            string | {}     | missing_key
            string | [1]    | missing_key
            """)
    void keysAreSpelledAsRowsWriteThem(String type, String sent, String result) {
        Trial trial = Trial.of("time_type: number, columns: {id: " + type + "}", "");
        assertThat(trial.send("{'id':" + sent + ",'t':1}"))
                .isEqualTo(result.contains("_") ? result : "PARTIAL " + result + " {}");
    }

    @Test
    void aCommaInANumberIsRefusedOnlyWhereTheValueCounts() {
        Trial trial = Trial.of("time_type: number, columns: {v: decimal}", "delete_when: {op: d}");
        assertThat(trial.send("{'id':1,'t':1,'v':'1,234'}")).isEqualTo("bad_value");
        assertThat(trial.rejection().message()).contains("1,234", "decimals or thousands");
        assertThat(trial.send("{'id':1,'t':1,'v':'1,234','op':'d'}")).isEqualTo("DELETE ['1'] {}");
    }
}
