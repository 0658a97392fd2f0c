package dev.retcon.bench.extra;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateSearchTest {
    @ParameterizedTest
    @ValueSource(doubles = {40, 499, 1_000, 1_999, 30_000})
    void tenProbesComeWithinATenthOfTheLimitFromBelow(double limit) {
        RateSearch search = RateSearch.START;
        for (int probe = 0; probe < 10 && !search.isDone(); probe++) {
            double rate = search.next(1_000);
            search = search.after(rate, rate <= limit);
        }

        assertThat(search.held()).isBetween(limit / 1.1, limit);
        assertThat(search.failed()).isGreaterThan(limit).isLessThan(limit * 1.1);
    }
}
