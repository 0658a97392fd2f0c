package dev.retcon.mend.rebuild;

import dev.retcon.engine.TableKey;
import dev.retcon.mend.rebuild.steps.KeyPart;
import dev.retcon.mend.rebuild.steps.OldState;
import dev.retcon.mend.rebuild.steps.RecordFact;
import dev.retcon.mend.rebuild.steps.Scope;
import dev.retcon.mend.rebuild.steps.Tally;
import dev.retcon.mend.repair.SavedTimeline;
import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Runs {@link OldState} on a savepoint. It is public only because Flink serializes its results by reflection. */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
public final class OldStateReader extends KeyedStateReaderFunction<String, OldStateReader.Stored> {
    private static final long serialVersionUID = 1L;

    private final Scope scope;
    private transient SavedTimeline store;
    private transient OldState old;
    private transient Tally.Counter tallies;

    /** Holds at most one of the two, since a state reader has no side outputs. */
    public record Stored(
            @Nullable RecordFact fact, @Nullable KeyPart part) {
        static final TypeInformation<Stored> TYPE = TypeInformation.of(Stored.class);
        static final Stored NOTHING = new Stored(null, null);
    }

    OldStateReader(Scope scope) {
        this.scope = scope;
    }

    @Override
    public void open(OpenContext context) {
        store = new SavedTimeline(getRuntimeContext());
        old = new OldState(scope);
        tallies = StepFunction.talliesOf(getRuntimeContext());
    }

    @Override
    public void readKey(String text, Context context, Collector<Stored> out) throws IOException {
        // For a key that gives nothing, Flink's state reader would emit null.
        out.collect(Stored.NOTHING);
        if (!store.enter()) {
            return;
        }

        TableKey key = TableKey.parse(text);
        tallies.add(Tally.STORED_KEYS, key.table(), 1);
        old.read(key, store, fact -> out.collect(new Stored(fact, null)), part -> out.collect(new Stored(null, part)));
    }
}
