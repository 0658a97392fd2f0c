package dev.retcon.mend.rebuild.steps;

import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.input.mapping.Refit;
import dev.retcon.job.ChangePacker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gathers each key's changes in the order of the log, and hands them on in batches. It drops what is undone, fits what is
 * kept to the job file, and refuses to let an erased value return.
 */
public final class KeyCheck implements SortedStep<KeyPart> {
    private static final int BATCH_BYTES = 1 << 20;

    private final Scope scope;
    private final String orderId;
    private final Results<Seed> out;
    private final UndoIndex undos;
    private final ChangePacker packer = new ChangePacker();
    private final Map<String, Refit> refits = new HashMap<>();
    private @Nullable Gathering gathering;

    /** @param orderId for all the erases that this rebuild puts on record */
    public KeyCheck(Scope scope, String orderId, Results<Seed> out) {
        this.scope = scope;
        this.orderId = orderId;
        this.out = out;
        undos = scope.undoIndex();
    }

    @Override
    public void take(KeyPart part) {
        TableKey key = TableKey.parse(part.tableKey());
        if (gathering == null || !gathering.key.equals(key)) {
            finish();
            gathering = new Gathering(key);
        }
        gathering.take(part);
    }

    @Override
    public void finish() {
        if (gathering != null) {
            gathering.end();
            gathering = null;
        }
    }

    /** The work on one key. */
    private final class Gathering {
        private final TableKey key;
        private final Scope.@Nullable Subject subject;
        private final KeyErases erases = new KeyErases();
        private ChangePacker.Pack pack = new ChangePacker.Pack();
        private long batches;

        Gathering(TableKey key) {
            this.key = key;
            subject = scope.subjects().get(key.table());
        }

        void take(KeyPart part) {
            if (part.kind() == KeyPart.Kind.CALENDAR) {
                out.next().accept(new Seed(Seed.Kind.CALENDAR, part.tableKey(), 0, part.due(), part.changes()));
            } else if (part.kind() == KeyPart.Kind.PRUNED) {
                out.next().accept(new Seed(Seed.Kind.PRUNED, part.tableKey(), part.rank(), 0, part.changes()));
            } else if (subject == null) {
                pack.append(part.changes(), part.changes().length);
            } else {
                for (List<Change> changes : packer.unpack(part.changes()).values()) {
                    changes.forEach(change -> take(subject, part.kind(), change));
                }
            }
            if (pack.capacity() > BATCH_BYTES) {
                send();
            }
        }

        void end() {
            send();
            count(Tally.KEYS, 1);
            count(Tally.ERASED_KEYS, erases.wereGivenBefore() ? 1 : 0);
            if (subject != null && subject.hasState()) {
                erases.news(subject.table().rules()).ifPresent(erasure -> out.findings()
                        .accept(Finding.of(
                                Finding.Kind.NEW_ERASURE, new Finding.NewErasure(key.text(), erasure.reach()))));
            }
            report(Finding.Kind.UNRECORDED_ERASE, erases.unrecorded(scope, key, orderId));
        }

        private void take(Scope.Subject of, KeyPart.Kind kind, Change change) {
            boolean kept = kind == KeyPart.Kind.KEPT;
            Undo undo = kept
                    ? undos.coveringStored(key.table(), key.key(), change)
                    : undos.coveringFresh(key.table(), key.key(), change);
            if (undo != null) {
                return;
            }
            erases.meet(change);
            if (change.kind() == Change.Kind.ERASE) {
                erases.add(kind, change);
            } else if (erases.cover(change, of.table().rules())) {
                if (change.kind() == Change.Kind.MERGE) {
                    report(Finding.Kind.ERASE_OF_MERGED, erases.ofMerged(key.table(), change.patch()));
                }
            } else if (kind == KeyPart.Kind.UNTRACED
                    && !erases.dropWaiting(change, of.table().rules())) {
                requireNotErased(change.position().place());
                count(Tally.RETURNING, 1);
            }
            // Erased changes go on too. The timeline drops them, since only it knows where sequence_wins moves a
            // change.
            packer.add(pack, key.key(), kept ? refit(of, change) : change);
        }

        private void report(Finding.Kind kind, List<Erase> orders) {
            orders.forEach(order -> out.findings().accept(Finding.of(kind, order)));
        }

        private void requireNotErased(LogPlace place) {
            if (erases.wereGivenBefore()) {
                throw new Refusal(
                        "Under this job file, an erase in the table " + key.table() + " would miss the record at "
                                + place.spelled()
                                + ": it is of an erased key and was not in the table, but now counts from after the"
                                + " erase. Undo the edit. Or erase that key again with `retcon erase`, or take the record back with"
                                + " `retcon undo`, and then rebuild.");
            }
        }

        private Change refit(Scope.Subject of, Change change) {
            Table table = of.table();
            LogPlace place = change.position().place();
            count(Tally.KEPT, 1);
            if (change.kind() == Change.Kind.MERGE || change.kind() == Change.Kind.SPARED) {
                return change;
            }
            try {
                if (change.isEnd() && of.endsChange()) {
                    throw new Refusal("it ends an imported row, so valid_to cannot change");
                }
                Patch patch = refitOf(of, place.input()).apply(change.patch());
                count(Tally.DROPPED, change.patch().size() - patch.size());
                return change.with(patch, table.lineage() ? originOf(change) : null);
            } catch (Refusal misfit) {
                throw new Refusal(
                        "The record at " + place.spelled() + " cannot be read again, so the table " + table.name()
                                + " must keep its change, but " + misfit.getMessage()
                                + ". Undo the edit, or take that record back"
                                + " with `retcon undo`.");
            }
        }

        private void send() {
            if (pack.capacity() > 0) {
                out.next().accept(new Seed(Seed.Kind.TIMELINE, key.text(), batches++, 0, pack.toBytes()));
                pack = new ChangePacker.Pack();
            }
        }

        private void count(Tally tally, long count) {
            if (count > 0) {
                out.tallies().add(tally, key.table(), count);
            }
        }
    }

    private Refit refitOf(Scope.Subject subject, InputId id) {
        Table table = subject.table();
        return refits.computeIfAbsent(
                id.path(table.name()),
                first -> new Refit(
                        table,
                        table.inputs().stream()
                                .filter(input -> input.id().equals(id))
                                .findAny()
                                .orElse(null),
                        subject.oldTypes(),
                        subject.oldFields().getOrDefault(id.toString(), Map.of())));
    }

    /** A change that was stored without lineage no longer knows its file. */
    private static @Nullable Origin originOf(Change change) {
        LogPlace place = change.position().place();
        boolean needsNone = change.origin() != null || (change.isEnd() && change.kind() == Change.Kind.DELETE);
        return needsNone ? change.origin() : new Origin(place.spelled(), place.arrival());
    }
}
