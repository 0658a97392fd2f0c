package dev.retcon.simulation;

import dev.retcon.engine.timeline.Paging;
import dev.retcon.reference.RandomSettings;
import dev.retcon.reference.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Random operations on the job in memory. Each script has a seed of its own, one more than the script before. For a long
 * run, set the system properties {@code simulation.operations} and {@code simulation.seed}.
 */
class SimulationTest {
    private static final int SCRIPT_LENGTH = 40;
    private static final int MOST_FAILURES = 5;

    @Test
    void theTablesEqualTheModelsAfterEveryOperation() {
        long operations = Long.getLong("simulation.operations", 10_000);
        long firstSeed = Long.getLong("simulation.seed", 1);
        List<Throwable> failures = new ArrayList<>();
        long start = System.nanoTime();
        long scripts = 0;
        while (scripts * SCRIPT_LENGTH < operations && failures.size() < MOST_FAILURES) {
            failureOf(firstSeed + scripts++).ifPresent(failures::add);
        }
        System.out.printf(
                Locale.ROOT,
                "%,d operations, %,.0f a second%n",
                scripts * SCRIPT_LENGTH,
                scripts * SCRIPT_LENGTH * 1e9 / (System.nanoTime() - start));

        failures.forEach(failure -> System.out.println(failure.getMessage()));
        if (!failures.isEmpty()) {
            throw new AssertionError(
                    failures.size() + " scripts have failed. The first is the cause.", failures.get(0));
        }
    }

    private static Optional<Throwable> failureOf(long seed) {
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
                Script shrunk = script.shrunk();
                Throwable cause = shrunk.failure().orElse(failure);
                return Optional.of(new AssertionError("The seed " + seed + " fails: " + cause + "\n" + shrunk, cause));
            }
        }
        return Optional.empty();
    }

    private static Settings settings(Random random) {
        return switch (random.nextInt(10)) {
            case 0, 1, 2 -> RandomSettings.plain(random);
            case 3 -> RandomSettings.withSources(random);
            case 4, 5, 6 -> RandomSettings.withExtracts(random);
            case 7, 8 -> RandomSettings.waiting(random);
            default -> RandomSettings.vendor(random.nextBoolean() ? "debezium" : "salesforce", random);
        };
    }
}
