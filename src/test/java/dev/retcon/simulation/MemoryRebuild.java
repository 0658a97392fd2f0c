package dev.retcon.simulation;

import dev.retcon.config.Job;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.InputTopics;
import dev.retcon.job.ChangePacker;
import dev.retcon.mend.rebuild.steps.CloseSearch;
import dev.retcon.mend.rebuild.steps.Counts;
import dev.retcon.mend.rebuild.steps.Finding;
import dev.retcon.mend.rebuild.steps.KeyCheck;
import dev.retcon.mend.rebuild.steps.KeyErases;
import dev.retcon.mend.rebuild.steps.KeyPart;
import dev.retcon.mend.rebuild.steps.Losses;
import dev.retcon.mend.rebuild.steps.OldState;
import dev.retcon.mend.rebuild.steps.RecordFact;
import dev.retcon.mend.rebuild.steps.RecordJoin;
import dev.retcon.mend.rebuild.steps.Rereader;
import dev.retcon.mend.rebuild.steps.Scope;
import dev.retcon.mend.rebuild.steps.Seed;
import dev.retcon.mend.rebuild.steps.Seeder;
import dev.retcon.mend.rebuild.steps.SortedStep;
import dev.retcon.mend.rebuild.steps.Tally;
import dev.retcon.mend.repair.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs the steps of a rebuild one after another, and sorts between them as Flink would. */
record MemoryRebuild(Job job, Scope scope, InputTopics topics, Function<Rules, Timeline> timelines) {
    /**
     * Returns the new state.
     *
     * @param rejected the records of the rejected topic
     * @throws Refusal where the command would refuse
     */
    MemoryState run(MemoryState old, OrderHistory orders, List<InputRecord> rejected, Consumer<Finding> findings) {
        List<RecordFact> facts = new ArrayList<>();
        List<KeyPart> parts = new ArrayList<>();
        List<Seed> seeds = new ArrayList<>();
        Map<String, Long> sums = new HashMap<>();
        Tally.Counter tallies = (name, count) -> sums.merge(name, count, Long::sum);

        OldState reader = new OldState(scope);
        old.keys().forEach(key -> reader.read(key, old.storeOf(key), facts::add, parts::add));
        for (int log = 0; log < scope.logs().size(); log++) {
            Rereader rereader = new Rereader(scope, log);
            topics.scan(
                    scope.logs().get(log).topic(),
                    Map.of(),
                    scope.logs().get(log).ends(),
                    record -> {
                        rereader.read(record, facts::add);
                        return true;
                    });
        }
        rejected.forEach(record -> RecordJoin.oldRejection(scope, record).ifPresent(facts::add));
        orders.all(Erase.class).forEach(erase -> KeyErases.order(scope, erase, new ChangePacker(), parts::add));

        facts.sort(Comparator.comparingLong(RecordFact::block).thenComparingLong(RecordFact::rank));
        feed(facts, new RecordJoin(scope, new SortedStep.Results<>(parts::add, findings, tallies)));
        parts.sort(Comparator.comparing(KeyPart::tableKey).thenComparingLong(KeyPart::rank));
        feed(parts, new KeyCheck(scope, "rebuild", new SortedStep.Results<>(seeds::add, findings, tallies)));
        Losses losses = new Losses(job, new Report(Report.Format.TEXT, result -> {}, message -> {}));
        scope.subjects().values().forEach(subject -> new Counts(sums).requireSound(subject.table(), scope, losses));

        Map<String, List<CloseRecord>> closeRecords = CloseSearch.renew(scope, topics, old.closeRecords());
        MemoryState rebuilt = MemoryState.with(closeRecords);
        Seeder seeder = new Seeder(scope, closeRecords, timelines);
        seeds.sort(Comparator.comparing(Seed::tableKey).thenComparingLong(Seed::rank));
        seeds.forEach(seed -> seeder.write(seed, rebuilt.storeOf(TableKey.parse(seed.tableKey()))));
        return rebuilt;
    }

    private static <T> void feed(List<T> sorted, SortedStep<T> step) {
        sorted.forEach(step::take);
        step.finish();
    }
}
