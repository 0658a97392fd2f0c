package dev.retcon.mend.rebuild;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Corrections;
import dev.retcon.engine.model.Rules;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.ends.Closes;
import dev.retcon.job.ChangePacker;
import dev.retcon.job.Uids;
import dev.retcon.state.ClosingFormat;
import dev.retcon.state.KeyedPageStore;
import dev.retcon.state.StateKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Writes the state of the job's timelines, as the job would have left it. */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class Seeder extends KeyedProcessFunction<String, Piece, Piece> implements CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    private final Scope scope;
    private final long revision;
    private final List<byte[]> orderBook;
    private final byte[] closings;
    private transient Map<String, Closes> closes;
    private transient PageStore store;
    private transient ChangePacker packer;
    private transient Map<String, Timeline> timelines;

    /** @param closings as {@link ClosingFormat} has them */
    Seeder(Scope scope, long revision, List<byte[]> orderBook, byte[] closings) {
        this.closings = closings;
        this.scope = scope;
        this.revision = revision;
        this.orderBook = orderBook;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        boolean first = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0;
        OperatorStateStore state = context.getOperatorStateStore();
        state.getUnionListState(Uids.revisions()).add(revision);
        state.getUnionListState(Uids.orderBook()).update(first ? orderBook : List.of());
        state.getUnionListState(Uids.closes()).update(first ? List.of(closings) : List.of());
    }

    @Override
    public void open(OpenContext context) {
        store = new KeyedPageStore(getRuntimeContext());
        packer = new ChangePacker();
        timelines = new HashMap<>();
        closes = new HashMap<>();
        ClosingFormat.read(closings)
                .forEach((table, all) -> closes.put(table, Closes.of(all).without(place -> scope.undos().stream()
                        .anyMatch(undo -> undo.coversWhole(table, place)))));
        // A table that stays brings its ends along.
        closes.keySet().retainAll(scope.subjects().keySet());
    }

    @Override
    public void processElement(Piece batch, Context context, Collector<Piece> out) {
        StateKey key = StateKey.parse(batch.stateKey());
        Timeline timeline =
                timelines.computeIfAbsent(key.table(), this::timelineOf).with(closesOf(key));
        for (List<Change> changes : packer.unpack(batch.bytes()).values()) {
            boolean waits = batch.role() == Piece.Role.CALENDAR;
            // A key whose changes all wait needs its head too.
            timeline.apply(store, waits ? List.of() : changes, Corrections.UNHEARD);
            if (waits) {
                store.calendar().put(batch.arrival(), changes);
            }
        }
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {
        // The lists are filled from the start.
    }

    private Closes closesOf(StateKey key) {
        Closes ofKey = closes.getOrDefault(key.table(), Closes.NONE);
        for (Undo undo : scope.undos()) {
            if (key.key().json().equals(undo.onlyKey())) {
                ofKey = ofKey.without(place -> undo.covers(key, place));
            }
        }
        return ofKey;
    }

    /** The default rules move nothing. The job notices that they are not the table's own, as after any edit. */
    private Timeline timelineOf(String table) {
        Scope.Subject subject = scope.subjects().get(table);
        return new Timeline(subject == null ? Rules.DEFAULT : subject.table().rules());
    }
}
