package dev.retcon.mend.rebuild;

import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.job.Uids;
import dev.retcon.mend.rebuild.steps.Scope;
import dev.retcon.mend.rebuild.steps.Seed;
import dev.retcon.mend.rebuild.steps.Seeder;
import dev.retcon.state.CloseFormat;
import dev.retcon.state.KeyedPageStore;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Runs the {@link Seeder} on keyed state, and fills the other states that the job's timelines have. */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
class SeedFunction extends KeyedProcessFunction<String, Seed, Tuple2<Integer, byte[]>> implements CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    private final Scope scope;
    private final long revision;

    private final byte[] closeRecords;
    private transient PageStore store;
    private transient Seeder seeder;

    SeedFunction(Scope scope, long revision, Map<String, List<CloseRecord>> closeRecords) {
        this.scope = scope;
        this.revision = revision;

        this.closeRecords = CloseFormat.write(closeRecords);
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        boolean first = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0;
        OperatorStateStore state = context.getOperatorStateStore();
        state.getUnionListState(Uids.revisions()).add(revision);
        // It holds nothing on the orders, so the job takes them all again, and puts new erasures on record.
        state.getUnionListState(Uids.closes()).update(first ? List.of(closeRecords) : List.of());
    }

    @Override
    public void open(OpenContext context) {
        store = new KeyedPageStore(getRuntimeContext());
        seeder = new Seeder(scope, CloseFormat.read(closeRecords), Timeline::new);
    }

    @Override
    public void processElement(Seed seed, Context context, Collector<Tuple2<Integer, byte[]>> out) {
        seeder.write(seed, store);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {
        // The lists are filled from the start.
    }
}
