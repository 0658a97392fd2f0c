package dev.retcon.sync.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SecondThreadTest {
    @Test
    void stepsRunInOrderUntilOneFailsAndTheCallerGetsThatFailure() {
        UncheckedIOException full = new UncheckedIOException(new IOException("No space left on device"));
        List<Integer> done = new ArrayList<>();

        assertThatThrownBy(() -> {
                    try (SecondThread thread = new SecondThread()) {
                        IntStream.range(0, 1_000)
                                .forEach(step -> thread.add(
                                        () -> {
                                            if (step == 990) {
                                                throw full;
                                            }
                                            done.add(step);
                                        },
                                        20_000));
                    }
                })
                .isSameAs(full);
        assertThat(done).isEqualTo(IntStream.range(0, 990).boxed().toList());
    }
}
