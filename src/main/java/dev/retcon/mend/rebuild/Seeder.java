package dev.retcon.mend.rebuild;

import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.TableEngine;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Corrections;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.job.ChangePacker;
import dev.retcon.job.Uids;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.state.CloseFormat;
import dev.retcon.state.KeyedPageStore;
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
    private transient StandingOrders orders;
    private transient PageStore store;
    private transient ChangePacker packer;
    private transient Map<String, TableEngine> engines;

    /** @param closings as {@link CloseFormat} has them */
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
        state.getUnionListState(Uids.standings()).update(first ? orderBook : List.of());
        state.getUnionListState(Uids.closes()).update(first ? List.of(closings) : List.of());
    }

    @Override
    public void open(OpenContext context) {
        store = new KeyedPageStore(getRuntimeContext());
        packer = new ChangePacker();
        engines = new HashMap<>();
        Map<String, Rules> rules = new HashMap<>();
        scope.subjects()
                .forEach((table, subject) -> rules.put(table, subject.table().rules()));
        orders = new StandingOrders(rules, TopicFacts.ids(scope.topics()));
        CloseFormat.read(closings).forEach(orders::add);
        scope.undos().forEach(orders::filterBy);
    }

    @Override
    public void processElement(Piece batch, Context context, Collector<Piece> out) {
        TableKey key = TableKey.parse(batch.stateKey());
        TableEngine engine = engines.computeIfAbsent(key.table(), this::engineOf);
        for (List<Change> changes : packer.unpack(batch.bytes()).values()) {
            if (batch.role() == Piece.Role.CALENDAR) {
                Waiting.restore(store, batch.arrival(), changes);
            } else {
                engine.visit(Visit.of(key.table(), key.key(), changes), store, Corrections.UNHEARD);
            }
        }
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {
        // The lists are filled from the start.
    }

    /**
     * A table that is not rebuilt brings its moves and its ends along, so it gets the default rules and no closes. The job
     * notices that those rules are not the table's own, as after any edit. The erases of merged keys are found in
     * {@link KeyCheck}.
     */
    private TableEngine engineOf(String table) {
        Scope.Subject subject = scope.subjects().get(table);
        return subject == null
                ? new TableEngine(
                        table, new Timeline(Rules.DEFAULT), StandingOrders.none(table, Rules.DEFAULT), merged -> {})
                : new TableEngine(table, new Timeline(subject.table().rules()), orders, merged -> {});
    }
}
