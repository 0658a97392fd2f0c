package dev.retcon.engine.timeline;

import dev.retcon.reference.Event;
import dev.retcon.reference.Events;
import dev.retcon.reference.Events.Shape;
import dev.retcon.reference.RandomSettings;
import dev.retcon.reference.Settings;
import dev.retcon.simulation.Author;
import dev.retcon.simulation.Operation;
import dev.retcon.simulation.Script;
import dev.retcon.simulation.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;

/**
 * Decoder, timeline, stored formats and writer against the model, with pages and directory nodes so small that a few
 * dozen events make a deep timeline. It drives the simulation's job, with many more changes of each key than
 * {@code SimulationTest} has. A failure is shrunk to the fewest events that show it.
 */
@PropertyDefaults(tries = 120, edgeCases = EdgeCasesMode.NONE)
class TimelinePropertyTest {
    /** A table, its page sizes, and events in the order of their arrival. */
    record Story(Settings settings, Paging paging, long seed, List<Event> events) {
        Simulation start() {
            return new Script(settings, paging, List.of()).start();
        }

        @Override
        public String toString() {
            return events.stream()
                    .map(Event::toString)
                    .collect(Collectors.joining("\n", settings + "\n" + paging + ", seed " + seed + "\n", ""));
        }
    }

    @Property(seed = "1", tries = 300)
    void matchesTheModelAfterEveryChange(@ForAll("mixed") Story story) {
        oneByOne(story);
    }

    @Property(seed = "2", tries = 300)
    void matchesTheModelAfterEveryBatch(@ForAll("mixed") Story story) {
        inBatches(story, 0);
    }

    @Property(seed = "3")
    void manyChangesOfOneTimeSpanPages(@ForAll("crowded") Story story) {
        oneByOne(story);
        inBatches(story, 0);
    }

    @Property(seed = "4")
    void longRunsThatChangeNothingSpanPages(@ForAll("quiet") Story story) {
        oneByOne(story);
        inBatches(story, 0);
    }

    @Property(seed = "5", tries = 200)
    void rulesCanChangeInMidLife(@ForAll("deep") Story story) {
        inBatches(story, 0.25);
    }

    @Property(seed = "6")
    void aDatabasesLogOutranksItsClockAndUnavailableValuesKeepWhatCameBefore(@ForAll("debezium") Story story) {
        oneByOne(story);
        inBatches(story, 0);
    }

    @Property(seed = "7")
    void textDiffsAndClearedCompoundsApplyInOrderOfTime(@ForAll("salesforce") Story story) {
        oneByOne(story);
        inBatches(story, 0);
    }

    @Property(seed = "14", tries = 150)
    void eachSourceHasItsOwnRowHoweverTheyAreGroupedAndRanked(@ForAll("sources") Story story) {
        oneByOne(story);
        inBatches(story, 0.2);
    }

    /** The events arrive in the midst of the times that they name, and the job is now and then far behind. */
    @Property(seed = "15", tries = 150)
    void changesDatedAheadCountWhenDueUnlessErasedOrUndone(@ForAll("waiting") Story story) {
        Random random = new Random(story.seed());
        Simulation simulation = story.start();
        Author author = new Author(simulation, random);
        for (List<Event> rest = story.events(); !rest.isEmpty(); ) {
            int size = Math.min(rest.size(), 1 + random.nextInt(4));
            simulation.run(author.pause(1));
            simulation.run(author.send(rest.subList(0, size)));
            rest = rest.subList(size, rest.size());
            switch (random.nextInt(12)) {
                case 0 -> simulation.run(author.undo());
                case 1 -> simulation.run(author.erase());
                default -> {}
            }
        }
        simulation.run(new Operation.Wait(Duration.ofDays(100).toMillis(), 0));
    }

    @Property(seed = "16", tries = 200)
    void extractsAndTruncatesEndKeysInAnyOrder(@ForAll("extracts") Story story) {
        oneByOne(story);
        inBatches(story, 0.1);
    }

    @Provide
    Arbitrary<Story> extracts() {
        return stories(RandomSettings::withExtracts, new Shape(2, 12, 0.2, 0.02), 60);
    }

    @Provide
    Arbitrary<Story> waiting() {
        return stories(RandomSettings::waiting, new Shape(1, 20, 0.2, 0.06), 50);
    }

    @Provide
    Arbitrary<Story> sources() {
        return stories(RandomSettings::withSources, new Shape(1, 20, 0.2, 0.02), 60);
    }

    @Provide
    Arbitrary<Story> mixed() {
        return stories(RandomSettings::plain, new Shape(2, 14, 0.1, 0.03), 50);
    }

    @Provide
    Arbitrary<Story> crowded() {
        return stories(RandomSettings::plain, new Shape(1, 3, 0.2, 0.01), 50);
    }

    @Provide
    Arbitrary<Story> quiet() {
        return stories(RandomSettings::plain, new Shape(1, 60, 0.9, 0.1), 70);
    }

    @Provide
    Arbitrary<Story> deep() {
        return stories(RandomSettings::plain, new Shape(1, 60, 0.5, 0.02), 90);
    }

    @Provide
    Arbitrary<Story> debezium() {
        return stories(random -> RandomSettings.vendor("debezium", random), new Shape(1, 12, 0, 0), 50);
    }

    @Provide
    Arbitrary<Story> salesforce() {
        return stories(random -> RandomSettings.vendor("salesforce", random), new Shape(1, 12, 0, 0), 30);
    }

    private static void oneByOne(Story story) {
        Simulation simulation = story.start();
        Author author = new Author(simulation, new Random(story.seed()));
        story.events().forEach(event -> simulation.run(author.send(List.of(event))));
    }

    private static void inBatches(Story story, double editShare) {
        Random random = new Random(story.seed());
        Simulation simulation = story.start();
        Author author = new Author(simulation, random);
        List<Event> rest = story.events();
        while (!rest.isEmpty()) {
            int size = Math.min(rest.size(), 1 + random.nextInt(random.nextBoolean() ? 3 : 15));
            simulation.run(author.send(rest.subList(0, size)));
            rest = rest.subList(size, rest.size());
            if (random.nextDouble() < editShare) {
                simulation.run(author.edit(present -> RandomSettings.withOtherRules(story.settings(), random)));
            }
            if (random.nextInt(4) == 0) {
                simulation.run(author.undo());
            }
            if (random.nextInt(25) == 0) {
                simulation.run(author.erase());
            }
        }
    }

    private static Arbitrary<Story> stories(Function<Random, Settings> tables, Shape shape, int mostEvents) {
        return Arbitraries.randomValue(Random::nextLong).flatMap(seed -> {
            Random random = new Random(seed);
            Settings settings = tables.apply(random);
            Paging paging =
                    new Paging(1 + random.nextInt(4), 2 + random.nextInt(2), Math.max(0, random.nextInt(8) - 4));
            return Arbitraries.randomValue(new Events(settings, shape)::next)
                    .injectDuplicates(0.15)
                    .list()
                    .ofMinSize(1)
                    .ofMaxSize(mostEvents)
                    .withSizeDistribution(RandomDistribution.uniform())
                    .map(events -> new Story(settings, paging, seed, events));
        });
    }
}
