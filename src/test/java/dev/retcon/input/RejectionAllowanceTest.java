package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Reason;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RejectionAllowanceTest {
    private final Trial trial = Trial.numbered("");

    @ParameterizedTest
    @ValueSource(ints = {0, 100_000})
    void aRecordsRejectionsAreBoundedByItsSizeAndLoseNothing(int keyBytes) {
        byte[] value = Trial.json("[" + "1,".repeat(5_001) + "{'id':'a','t':1}]");

        trial.send(new byte[keyBytes], value, Map.of());

        long written = trial.rejections.stream()
                .mapToLong(each ->
                        each.key().length + each.value().length + each.message().length())
                .sum();
        int ownRejections = trial.rejections.size() - 1;
        assertThat(written).isLessThan((64 << 10) + 12L * (keyBytes + value.length));
        assertThat(trial.changes).hasSize(1);
        assertThat(trial.rejection().reason()).isEqualTo(Reason.OVER_LIMIT);
        assertThat(trial.rejection().value()).isEqualTo(value);
        assertThat(trial.rejection().message())
                .contains("Left to report: " + (5_001 - ownRejections), "element " + (ownRejections + 1));
    }

    @Test
    void eachOfManyOrdinaryElementsGetsItsOwn() {
        String element = "{'id':'customer-1','t':'yesterday','email':'ada@example.com'}";

        trial.send("[" + String.join(",", Collections.nCopies(20_000, element)) + "]");

        assertThat(trial.rejections).hasSize(20_000).allMatch(each -> each.reason() == Reason.BAD_TIME);
    }
}
