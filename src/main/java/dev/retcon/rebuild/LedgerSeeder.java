package dev.retcon.rebuild;

import dev.retcon.commit.Ledger;
import dev.retcon.state.Documents;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.state.api.functions.StateBootstrapFunction;

/** Writes the state of the job's marks, from a {@link Ledger} as {@link Documents} spells it. */
@SuppressWarnings("NullAway.Init") // The transient field is set in initializeState().
final class LedgerSeeder extends StateBootstrapFunction<byte[]> {
    private static final long serialVersionUID = 1L;

    private transient ListState<byte[]> parts;

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        parts = context.getOperatorStateStore().getUnionListState(Ledger.descriptor());
    }

    @Override
    public void processElement(byte[] ledger, Context context) throws Exception {
        parts.add(ledger);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {
        // The list is kept up to date.
    }
}
