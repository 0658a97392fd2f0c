package dev.retcon.mend.repair;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.timeline.DirectoryNode;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.Page;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.state.KeyedPageStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.jspecify.annotations.Nullable;

/**
 * The timeline of the key that Flink's state reader is at. It fetches the head and the calendar's times only once, since
 * those look-ups are most of what reading a saved state costs.
 */
public final class SavedTimeline implements PageStore {
    private final PageStore state;
    private final ValueState<Boolean> seen;
    private @Nullable Head head;
    private List<Long> times = List.of();

    public SavedTimeline(RuntimeContext context) {
        state = new KeyedPageStore(context);
        seen = context.getState(new ValueStateDescriptor<>("seen", Types.BOOLEAN));
    }

    /** Goes on to the reader's present key, and tells whether that has a timeline which has not been met before. */
    public boolean enter() throws IOException {
        head = state.head();
        times = state.calendar().times();
        if (head == null || (head.lastId() == 0 && times.isEmpty())) {
            return head != null;
        }
        // Flink may hand a key over once for each state that holds it. The mark goes only into the reader's own copy.
        boolean first = seen.value() == null;
        seen.update(true);
        return first;
    }

    @Override
    public @Nullable Head head() {
        return head;
    }

    @Override
    public void putHead(Head changed) {
        state.putHead(changed);
        head = changed;
    }

    @Override
    public void removeHead() {
        state.removeHead();
        head = null;
    }

    @Override
    public Shelf<Page> pages() {
        return state.pages();
    }

    @Override
    public Shelf<DirectoryNode> nodes() {
        return state.nodes();
    }

    @Override
    public Calendar calendar() {
        Calendar calendar = state.calendar();
        return new Calendar() {
            @Override
            public List<Change> get(long time) {
                return calendar.get(time);
            }

            @Override
            public void put(long time, List<Change> changes) {
                calendar.put(time, changes);
                times = calendar.times();
            }

            @Override
            public List<Long> times() {
                return new ArrayList<>(times);
            }
        };
    }
}
