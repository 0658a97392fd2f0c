package dev.retcon.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.timeline.Paging;
import dev.retcon.reference.RandomSettings;
import dev.retcon.reference.Settings;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;

/**
 * Random operations on the job in memory, on all cores. Each script has a seed of its own, one more than the script before. For a long
 * run, set the system properties {@code simulation.operations} and {@code simulation.seed}.
 */
class SimulationTest {
    private static final int SCRIPT_LENGTH = 40;
    private static final int MOST_SHRUNK = 20;
    private static final int OPERATIONS_BETWEEN_REPORTS = 50_000;

    private final long start = System.nanoTime();
    private final AtomicLong operations = new AtomicLong();
    private final Set<Long> failedSeeds = new ConcurrentSkipListSet<>();

    @Test
    void theTablesEqualTheModelsAfterEveryOperation() {
        long scripts = Long.getLong("simulation.operations", 10_000) / SCRIPT_LENGTH;
        long firstSeed = Long.getLong("simulation.seed", 1);
        LongStream.range(firstSeed, firstSeed + scripts).parallel().forEach(this::run);
        report();
        assertThat(failedSeeds)
                .as("the seeds that have failed, whose scripts are printed above")
                .isEmpty();
    }

    private void report() {
        long done = operations.get();
        System.out.printf(
                Locale.ROOT, "%,d operations, %,.0f a second%n", done, done * 1e9 / (System.nanoTime() - start));
    }

    private void run(long seed) {
        // Neighbouring seeds would give Random much the same first values.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Paging paging = new Paging(1 + random.nextInt(4), 2 + random.nextInt(2), Math.max(0, random.nextInt(8) - 4));
        Script script = new Script(settings(random), paging, new ArrayList<>());
        Simulation simulation = script.start();
        Author author = new Author(simulation, random);
        while (script.operations().size() < SCRIPT_LENGTH) {
            Operation operation = author.next();
            script.operations().add(operation);
            try {
                simulation.run(operation);
            } catch (AssertionError | RuntimeException failure) {
                tell(seed, script, failure);
                return;
            }
            if (operations.incrementAndGet() % OPERATIONS_BETWEEN_REPORTS == 0) {
                report();
            }
        }
    }

    private void tell(long seed, Script script, Throwable failure) {
        failedSeeds.add(seed);
        if (failedSeeds.size() <= MOST_SHRUNK) {
            Script shrunk = script.shrunk();
            Throwable cause = shrunk.failure().orElse(failure);
            System.out.println("The seed " + seed + " fails: "
                    + (cause instanceof AssertionError ? cause : ExceptionUtils.stringifyException(cause)) + "\n"
                    + shrunk);
        }
    }

    private static Settings settings(Random random) {
        return switch (random.nextInt(11)) {
            case 0, 1, 2 -> RandomSettings.plain(random);
            case 3 -> RandomSettings.withSources(random);
            case 4, 5, 6 -> RandomSettings.withExtracts(random);
            case 7, 8 -> RandomSettings.waiting(random);
            case 9 -> RandomSettings.vendor("hubspot", random);
            default -> RandomSettings.vendor(random.nextBoolean() ? "debezium" : "salesforce", random);
        };
    }
}
