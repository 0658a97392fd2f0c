package dev.retcon.state;

import static dev.retcon.state.HeadCache.SEGMENT_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.apache.flink.api.common.state.ValueState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadCacheTest {
    private final Map<String, byte[]> stored = new HashMap<>();
    private String key = "";
    private int stateReads;

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 16})
    void alwaysGivesWhatTheStateHolds(int segments) throws IOException {
        Random random = new Random(segments);
        HeadCache cache = cacheOf(segments);
        int steps = 50_000;
        for (int step = 0; step < steps; step++) {
            // "Aa" and "BB" have the same hash.
            key = "t[" + random.nextInt(random.nextBoolean() ? 20 : 5_000) + (random.nextBoolean() ? "Aa]" : "BB]");
            assertThat(Arrays.equals(cache.value(), stored.get(key)))
                    .as("step %d", step)
                    .isTrue();
            int choice = random.nextInt(1_000);
            if (choice < 10) {
                cache.clear();
            } else if (choice < 700) {
                byte[] head = new byte[choice < 13 ? SEGMENT_BYTES - 100 + random.nextInt(200) : random.nextInt(900)];
                random.nextBytes(head);
                cache.update(head);
            }
        }
        assertThat(stateReads).as("some hit and some missed").isBetween(steps / 10, steps * 9 / 10);
    }

    @Test
    void aHeadIsReadFromTheStateOnlyOnceItsCopyIsOverwritten() throws IOException {
        HeadCache cache = cacheOf(2);
        key = "t[1]";
        cache.update(new byte[] {7});
        for (int others = 1; others <= 2; others++) {
            key = "t[2]";
            cache.update(new byte[SEGMENT_BYTES - 20]);
            key = "t[1]";
            assertThat(cache.value()).containsExactly(7);
            assertThat(stateReads).isEqualTo(others - 1);
        }
    }

    @Test
    void aHeadTooLargeToCopyLeavesNoOlderCopyBehind() throws IOException {
        HeadCache cache = cacheOf(2);
        key = "t[1]";
        cache.update(new byte[1]);
        cache.update(new byte[SEGMENT_BYTES]);

        assertThat(cache.value()).hasSize(SEGMENT_BYTES);
    }

    @Test
    void onlyARestoredStateIsAskedForAKeyThatWasNeverWritten() throws IOException {
        key = "t[1]";
        assertThat(cacheOf(2).value()).isNull();
        assertThat(stateReads).isZero();

        stored.put(key, new byte[] {7});
        assertThat(cacheOf(2).value()).containsExactly(7);
    }

    private HeadCache cacheOf(int segments) {
        ValueState<byte[]> state = new ValueState<>() {
            @Override
            public byte[] value() {
                stateReads++;
                return stored.get(key);
            }

            @Override
            public void update(byte[] head) {
                stored.put(key, head);
            }

            @Override
            public void clear() {
                stored.remove(key);
            }
        };
        return new HeadCache(state, () -> key, (long) segments * SEGMENT_BYTES, !stored.isEmpty());
    }
}
