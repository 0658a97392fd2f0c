package dev.retcon.mend.rebuild.steps;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.engine.timeline.prune.Pruned;
import dev.retcon.job.ChangePacker;
import dev.retcon.state.HeadFormat;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the old state apart, key by key. For one thread. */
public final class OldState {
    private final Scope scope;
    private final Timeline timeline = new Timeline(Rules.DEFAULT);
    private final ChangePacker packer = new ChangePacker();
    private long pages;

    public OldState(Scope scope) {
        this.scope = scope;
    }

    /** The changes of a table that is rebuilt must meet their records first. All else goes straight to its key. */
    public void read(TableKey key, PageStore store, Consumer<RecordFact> toJoin, Consumer<KeyPart> toKeys) {
        KeyErases.carry(scope, key, store, packer, toKeys);
        carryPrunes(key, store.head(), toKeys);
        if (scope.subjects().containsKey(key.table())) {
            // The ends of extracts and truncates are made again from their close records.
            timeline.changes(store, page -> page.stream()
                    .filter(change -> change.kind() != Change.Kind.END)
                    .forEach(change -> toJoin.accept(stored(key, change))));
            Waiting.in(store).forEach(waiting -> toJoin.accept(stored(key, waiting.change())));
        } else {
            timeline.changes(
                    store,
                    page -> toKeys.accept(new KeyPart(
                            KeyPart.Kind.PAGE, key.text(), pages++, 0, KeyPart.pack(key.key(), page, packer))));
            for (long due : store.calendar().times()) {
                byte[] changes = KeyPart.pack(key.key(), store.calendar().get(due), packer);
                toKeys.accept(new KeyPart(KeyPart.Kind.CALENDAR, key.text(), 0, due, changes));
            }
        }
    }

    /**
     * A rebuilt key needs its pin ahead of its changes, which are compacted as they come. A key of another table is seeded
     * under the default rules, which would compact it wrongly, so it learns of its horizon only after its changes.
     */
    private void carryPrunes(TableKey key, @Nullable Head head, Consumer<KeyPart> toKeys) {
        if (head != null && !head.pruned().equals(Pruned.NONE)) {
            long rank = scope.subjects().containsKey(key.table()) ? KeyPart.FIRST : KeyPart.LAST;
            toKeys.accept(new KeyPart(
                    KeyPart.Kind.PRUNED,
                    scope.cleaned(key).text(),
                    rank,
                    0,
                    new HeadFormat().write(Head.UNRULED.with(head.pruned()))));
        }
    }

    /** The change goes back to its own time, since the present {@code sequence_wins} may move it differently. */
    private RecordFact stored(TableKey key, Change change) {
        LogPlace place = change.position().place();
        return new RecordFact(
                RecordFact.Kind.STORED,
                key.text(),
                scope.logOf(key.table(), place.topic()),
                place.partition(),
                place.offset(),
                place.element(),
                place.arrival(),
                KeyPart.pack(key.key(), List.of(change.unmoved()), packer));
    }
}
