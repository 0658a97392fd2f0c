package dev.retcon.mend.rebuild;

import dev.retcon.config.Job;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.job.ChangePacker;
import dev.retcon.job.TaskFailure;
import dev.retcon.job.commit.Ledger;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.mend.rebuild.steps.Scope;
import dev.retcon.mend.rebuild.steps.Seed;
import dev.retcon.mend.repair.SavedRun;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * Copies a state for another broker. It is a rebuild of no table, so each timeline comes along as it is, and only the
 * places of its changes are marked as left behind. The copy has no offsets and no transactions, and knows of no output.
 */
public final class Transplant {
    private Transplant() {}

    /**
     * @param job on the new broker
     * @param tables the settings that the state was written under
     * @param revision the highest that has been written
     */
    public static void write(
            StreamExecutionEnvironment env,
            Job job,
            String from,
            Map<String, RecordedTable> tables,
            long revision,
            Path target)
            throws Exception {
        SavedRun saved = new SavedRun(from);
        Map<String, List<CloseRecord>> closes = saved.closeRecords();
        closes.replaceAll(
                (table, own) -> own.stream().map(CloseRecord::leftBehind).toList());
        Map<String, RecordedTable> withoutTopics = new HashMap<>(tables);
        withoutTopics.replaceAll((name, table) -> table.withoutTopics());
        long checkpoint = Math.max(1, saved.checkpoint());
        Scope nothing = new Scope(Map.of(), List.of(), List.of(), List.of(), List.of(), Map.of(), job.rejectedTopic());
        try {
            new SavepointJob(env, job)
                    .run(
                            nothing,
                            from,
                            new LeavingBehind(nothing, revision, closes),
                            new NewSavepoint(
                                    target,
                                    checkpoint,
                                    Ledger.ofRebuilt(
                                            checkpoint, withoutTopics, new Ledger.Rebuilt(Map.of(), Map.of()))),
                            finding -> {},
                            counts -> {});
        } catch (Exception failure) {
            throw TaskFailure.unwrap(failure);
        }
    }

    @SuppressWarnings("NullAway.Init") // The transient field is set in open().
    private static final class LeavingBehind extends SeedFunction {
        private static final long serialVersionUID = 1L;

        private transient ChangePacker packer;

        LeavingBehind(Scope scope, long revision, Map<String, List<CloseRecord>> closes) {
            super(scope, revision, closes);
        }

        @Override
        public void open(OpenContext context) {
            super.open(context);
            packer = new ChangePacker();
        }

        @Override
        public void processElement(Seed seed, Context context, Collector<Tuple2<Integer, byte[]>> out) {
            super.processElement(seed.leftBehind(packer), context, out);
        }
    }
}
