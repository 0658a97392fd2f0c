package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeySieveTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"id":"c1"}    | {"id":"c1"}                 | false
        {"id":"c1"}    | {"id":"c1","valid_from":3}  | false
        {"id":"c1"}    | {"id":"c12","valid_from":3} | true
        {"id":"c1"}    | {"id":"c"}                  | true
        {"id":"c1"}    | {"id": "c1"}                | false
        {"id":"c1"}    | {"other":"c2"}              | false
        {"id":"c1"}    | {"id":"                     | false
        {"id":"c1"}    | junk                        | false
        {"id":1}       | {"id":2}                    | true
        {"a":1,"b":2}  | {"a":1,"b":3}               | true
        {"a":1,"b":2}  | {"a":1, "b":2}              | false
        """)
    void onlyWhatIsPlainlyAnotherKeyIsPassedOver(String entity, String kafkaKey, boolean passedOver) {
        assertThat(new KeySieve(entity.getBytes(UTF_8)).isOfAnother(kafkaKey.getBytes(UTF_8)))
                .isEqualTo(passedOver);
    }
}
