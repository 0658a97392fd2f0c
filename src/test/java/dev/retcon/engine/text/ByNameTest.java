package dev.retcon.engine.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ByNameTest {
    @Test
    void aNameGivesItsOwnValueHoweverManyThereAre() {
        ByName<String> marked = new ByName<>(name -> name + "!");
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            String name = "n".repeat(i % 97 == 0 ? 300 : 1) + random.nextInt(random.nextBoolean() ? 5 : 10_000);

            assertThat(marked.get(name)).isEqualTo(name + "!");
        }
    }

    @Test
    void namesWithOneHashAreToldApart() {
        ByName<String> marked = new ByName<>(name -> name + "!");
        for (int i = 0; i < 3 * 256; i++) {
            // "Aa" and "BB" have the same hash, and so has any row of them.
            String name =
                    Integer.toBinaryString(256 + i % 256).replace("0", "Aa").replace("1", "BB");
            assertThat(marked.get(name)).isEqualTo(name + "!");
        }
    }
}
