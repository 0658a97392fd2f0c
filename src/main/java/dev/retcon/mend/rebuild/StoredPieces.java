package dev.retcon.mend.rebuild;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.input.mapping.Refit;
import dev.retcon.job.ChangePacker;
import dev.retcon.mend.rebuild.Piece.Role;
import dev.retcon.state.KeyedPageStore;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.util.Collector;

/** Takes the old state apart: each key's erase, and its changes. */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class StoredPieces extends KeyedStateReaderFunction<String, Piece> {
    private static final long serialVersionUID = 1L;

    private final Scope scope;
    private transient PageStore store;
    private transient ValueState<Boolean> seen;
    private transient Timeline timeline;
    private transient ChangePacker packer;
    private transient long pagesCarried;

    StoredPieces(Scope scope) {
        this.scope = scope;
    }

    @Override
    public void open(OpenContext context) {
        store = new KeyedPageStore(getRuntimeContext());
        // Only the reader's own copy of the state gets this. A key may come again, and would be counted twice.
        seen = getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Types.BOOLEAN));
        timeline = new Timeline(Rules.DEFAULT);
        packer = new ChangePacker();
    }

    @Override
    public void readKey(String text, Context context, Collector<Piece> out) throws IOException {
        out.collect(Piece.NOTHING);
        Head head = store.head();
        if (head == null || seen.value() != null) {
            return;
        }
        seen.update(true);
        TableKey key = TableKey.parse(text);
        Tally.STORED_KEYS.add(getRuntimeContext(), key.table(), 1);
        if (head.isErased()) {
            erase(scope, Role.CARRIED, key, head.erasure().change(LogPlace.UNSTAMPED), packer, out::collect);
        }
        if (scope.subjects().containsKey(key.table())) {
            // The ends follow from the closings, and are made again.
            timeline.changes(store, page -> page.stream()
                    .filter(change -> change.kind() != Change.Kind.END)
                    .forEach(change -> out.collect(stored(key, change))));
            Waiting.in(store).forEach(waiting -> out.collect(stored(key, waiting.change())));
            Waiting.erasesIn(store).forEach(erase -> erase(scope, Role.CARRIED, key, erase, packer, out::collect));
        } else {
            timeline.changes(store, page -> out.collect(Piece.of(Role.CARRIED, text, pagesCarried++, pack(key, page))));
            for (long time : store.calendar().times()) {
                out.collect(new Piece(
                        Role.CALENDAR,
                        text,
                        -1,
                        0,
                        0,
                        0,
                        time,
                        pack(key, store.calendar().get(time))));
            }
        }
    }

    /** An erase that has been given holds for its key, and for what new cleaning makes of that. */
    static void erase(Scope scope, Role role, TableKey key, Change erase, ChangePacker packer, Consumer<Piece> out) {
        out.accept(Piece.of(role, key, -1, erase, packer).first());
        Scope.Subject subject = scope.subjects().get(key.table());
        TableKey cleaned = subject == null ? key : new TableKey(key.table(), Refit.key(subject.table(), key.key()));
        if (!cleaned.equals(key)) {
            out.accept(Piece.of(Role.CARRIED, cleaned, -1, erase, packer).first());
        }
    }

    /** Moves are worked out again, under the present {@code sequence_wins}. */
    private Piece stored(TableKey key, Change change) {
        int log = scope.logOf(key.table(), change.position().place().topic());
        return Piece.of(Role.STORED, key, log, change.unmoved(), packer);
    }

    private byte[] pack(TableKey key, List<Change> changes) {
        ChangePacker.Pack pack = new ChangePacker.Pack();
        changes.forEach(change -> packer.add(pack, key.key(), change));
        return pack.toBytes();
    }
}
