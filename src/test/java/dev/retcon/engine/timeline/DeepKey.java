package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.state.SerializedPageStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** One key with a long history, at the shipped page sizes. */
final class DeepKey {
    /** The steps of {@link #fill} are this far apart, so that late changes fit between them. */
    static final int GAP = 10;

    private static final InputId MAIN = new InputId("in", 0);
    private static final InputId OTHER = new InputId("other", 0);

    private final Timeline timeline = new Timeline(
            Rules.DEFAULT.with(Sources.ONE.withFormer(Map.of(MAIN, Sources.UNNAMED, OTHER, "other")), Map.of()));
    private final SerializedPageStore store;
    private final Corrections out;
    private long offset;

    DeepKey(Map<String, byte[]> cells, Corrections out) {
        this.store = new SerializedPageStore(cells);
        this.out = out;
    }

    SerializedPageStore store() {
        return store;
    }

    /** Sets the column {@code state} at the times GAP, 2 GAP and so on. */
    void fill(int steps, LongFunction<String> stateAt) {
        List<Change> batch = new ArrayList<>();
        for (long time = GAP; time <= (long) steps * GAP; time += GAP) {
            batch.add(change(time, Change.Kind.PARTIAL, patch("state", stateAt.apply(time))));
            if (batch.size() == 100 || time == (long) steps * GAP) {
                timeline.apply(store, batch, out);
                batch.clear();
            }
        }
    }

    Outcome set(long time, String column, String value) {
        return timeline.apply(store, List.of(change(time, Change.Kind.PARTIAL, patch(column, value))), out);
    }

    /** In a second source. */
    Outcome setInOther(long time, String column, String value) {
        Position position = new Position(time, 0, List.of(), new LogPlace(OTHER, 0, offset++, 0));
        return timeline.apply(
                store, List.of(new Change(position, Change.Kind.PARTIAL, patch(column, value), null)), out);
    }

    Outcome erase(long time) {
        return timeline.apply(store, List.of(change(time, Change.Kind.ERASE, Patch.EMPTY)), out);
    }

    private Change change(long time, Change.Kind kind, Patch patch) {
        return new Change(new Position(time, 0, List.of(), new LogPlace(MAIN, 0, offset++, 0)), kind, patch, null);
    }

    private static Patch patch(String column, String value) {
        return Patch.of(Map.of(column, Literal.ofText(value)));
    }
}
