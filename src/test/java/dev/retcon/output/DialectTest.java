package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.ColumnType;
import dev.retcon.engine.model.Literal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "1970-01-03" | 2
            "0000-00-00" | "0000-00-00"
            "2025-02-30" | "2025-02-30"
            "soon"       | "soon"
            null         | null
            """)
    void connectGetsADateAsDaysAndAnyOtherValueAsItIs(String value, String written) {
        JsonBuffer out = new JsonBuffer();

        Dialect.CONNECT.addValue(out, new ColumnType(ColumnType.Kind.DATE, null), Literal.ofJson(value));

        assertThat(new String(out.toBytes(), UTF_8)).isEqualTo(written);
    }
}
