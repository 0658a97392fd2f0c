package dev.retcon.engine.timeline;

import static dev.retcon.engine.timeline.DeepKey.GAP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.timeline.report.Corrections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a change costs must not grow with its key's past. This counts accesses to state, and times nothing. */
class PageCostTest {
    private static final int DEEP = 100_000;
    private static final int CHANGES = 320;

    enum Steps {
        EACH_OPENS_A_VERSION(time -> "at " + time),
        NONE_CHANGES_ANYTHING(time -> "same");

        private final LongFunction<String> stateAt;

        Steps(LongFunction<String> stateAt) {
            this.stateAt = stateAt;
        }
    }

    /** For one change: values read or written on average and at worst, and their bytes on average. */
    private record Cost(double accesses, long mostAccesses, double bytes) {}

    @ParameterizedTest
    @EnumSource
    void aChangeInOrderTouchesTheHeadAndLittleElse(Steps steps) {
        Cost cost = cost(filled(steps), steps, CHANGES, i -> (DEEP + 1L + i) * GAP);

        assertBounded(cost, 4);
    }

    @ParameterizedTest
    @EnumSource
    void aChangeAFewStepsLateCostsNoMore(Steps steps) {
        Cost cost = cost(filled(steps), steps, CHANGES, i -> (DEEP + 1L + i) * GAP - (i % 2) * (5 * GAP + 1));

        assertBounded(cost, 4);
    }

    @ParameterizedTest
    @EnumSource
    void aChangeFarInThePastTouchesAFewPages(Steps steps) {
        Cost cost = cost(filled(steps), steps, CHANGES, i -> (i * 311L + 1) * GAP + 1);

        assertBounded(cost, 40);
    }

    @ParameterizedTest
    @EnumSource
    void newestFirstIsNotQuadratic(Steps steps) {
        Cost shallow = cost(empty(), steps, 2_000, i -> 1_000_000L - i);
        Cost deep = cost(empty(), steps, 20_000, i -> 1_000_000L - i);

        assertThat(deep.accesses()).isLessThan(2 * shallow.accesses());
        assertThat(deep.bytes()).isLessThan(2 * shallow.bytes());
    }

    @Test
    void aLateChangeReachesOnlyToWhereItsSourceNextSetsTheColumn() {
        DeepKey key = empty();
        key.fill(20_000, time -> "at " + time);
        key.setInOther(1_100 * GAP, "plan", "max");
        long before = key.store().accesses();

        Outcome outcome = key.setInOther(1_000 * GAP, "plan", "pro");

        assertThat(outcome.written()).isEqualTo(100);
        assertThat(key.store().accesses() - before).as("of 625 pages").isLessThan(40);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargeValueIsNotCopiedForEveryFewChanges(boolean comesLate) {
        Map<String, byte[]> cells = new HashMap<>();
        DeepKey key = new DeepKey(cells, Corrections.UNHEARD);
        Runnable small = () -> key.fill(20_000, time -> "same");
        Runnable large = () -> key.set(0, "document", "x".repeat(500_000));

        (comesLate ? small : large).run();
        (comesLate ? large : small).run();
        for (int i = 0; i < 200; i++) {
            key.set(5_000 * GAP + 1, "state", "same");
        }

        assertThat(cells.values().stream().mapToLong(bytes -> bytes.length).sum())
                .as("625 pages of 32 changes would take 312 MB")
                .isBetween(500_000L, 10_000_000L);
    }

    /** The key has over 3,000 pages and 1 MB, so a walk over either would be far past these bounds. */
    private static void assertBounded(Cost cost, int accesses) {
        assertThat(cost.accesses()).as("%s", cost).isBetween(1.0, (double) accesses);
        assertThat(cost.mostAccesses()).as("%s", cost).isLessThan(64);
        assertThat(cost.bytes()).as("%s", cost).isLessThan(accesses * 1_500);
    }

    private static Cost cost(DeepKey key, Steps steps, int changes, IntToLongFunction timeOf) {
        long accesses = key.store().accesses();
        long bytes = key.store().bytesMoved();
        long most = 0;
        for (int i = 0; i < changes; i++) {
            long before = key.store().accesses();
            long time = timeOf.applyAsLong(i);
            key.set(time, "state", steps.stateAt.apply(time));
            most = Math.max(most, key.store().accesses() - before);
        }
        return new Cost(
                (double) (key.store().accesses() - accesses) / changes,
                most,
                (double) (key.store().bytesMoved() - bytes) / changes);
    }

    private static DeepKey filled(Steps steps) {
        DeepKey key = empty();
        key.fill(DEEP, steps.stateAt);
        return key;
    }

    private static DeepKey empty() {
        return new DeepKey(new HashMap<>(), Corrections.UNHEARD);
    }
}
