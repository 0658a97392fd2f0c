package dev.retcon.mend.rebuild;

import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.input.mapping.Refit;
import dev.retcon.job.ChangePacker;
import dev.retcon.mend.rebuild.Piece.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Gathers each key's changes in the order of the log, and hands them on in batches. It drops what is undone, fits what is
 * kept to the job file, and refuses to let an erased value return.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class KeyCheck extends KeyedProcessFunction<String, Piece, Piece> {
    private static final long serialVersionUID = 1L;
    private static final int BATCH_BYTES = 1 << 20;

    private final Scope scope;

    /** All erases that one rebuild puts on record count as one order. */
    private final String orderId = Order.newId();

    private transient ChangePacker packer;
    private transient UndoIndex undos;
    private transient Map<String, Refit> refits;
    private transient @Nullable Gathering gathering;

    KeyCheck(Scope scope) {
        this.scope = scope;
    }

    @Override
    public void open(OpenContext context) {
        packer = new ChangePacker();
        undos = scope.undoIndex();
        refits = new HashMap<>();
    }

    @Override
    public void processElement(Piece piece, Context context, Collector<Piece> out) {
        TableKey key = TableKey.parse(piece.stateKey());
        Gathering last = gathering;
        if (last == null) {
            // This fires when the input ends.
            context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
        } else if (!last.key.equals(key)) {
            last.end(out);
        }
        gathering = last != null && last.key.equals(key) ? last : new Gathering(key);
        gathering.take(piece, out);
    }

    @Override
    public void onTimer(long timestamp, OnTimerContext context, Collector<Piece> out) {
        Objects.requireNonNull(gathering).end(out);
        gathering = null;
    }

    private final class Gathering {
        private final TableKey key;
        private final Scope.@Nullable Subject subject;
        private ChangePacker.Pack pack = new ChangePacker.Pack();
        private long batches;
        private Erasure erasure = Erasure.NONE;
        private boolean erasedBefore;

        /** The erases that a record or an order gives for this key, and those that were only carried to it. */
        private final List<Change> given = new ArrayList<>(0);

        private final List<Change> carried = new ArrayList<>(0);

        Gathering(TableKey key) {
            this.key = key;
            subject = scope.subjects().get(key.table());
        }

        void take(Piece piece, Collector<Piece> out) {
            if (piece.role() == Role.CALENDAR) {
                out.collect(piece);
            } else if (subject == null) {
                pack.append(piece.bytes(), piece.bytes().length);
            } else {
                for (List<Change> changes : packer.unpack(piece.bytes()).values()) {
                    changes.forEach(change -> take(subject, piece.role(), change, out));
                }
            }
            if (pack.capacity() > BATCH_BYTES) {
                send(out);
            }
        }

        void end(Collector<Piece> out) {
            send(out);
            count(Tally.KEYS, 1);
            count(Tally.ERASED_KEYS, erasedBefore ? 1 : 0);
            if (subject != null
                    && !carried.isEmpty()
                    && Refit.key(subject.table(), key.key()).equals(key.key())) {
                putErasesOnRecord(out);
            }
        }

        /** {@code explain}, and a rebuild without state, know only the erases that the topics hold. */
        private void putErasesOnRecord(Collector<Piece> out) {
            carried.sort(
                    Comparator.comparingLong(erase -> -erase.position().place().arrival()));
            for (Change erase : carried) {
                if (given.stream().noneMatch(other -> standsFor(other, erase))) {
                    given.add(erase);
                    Erase order = Erase.noting(
                            orderId,
                            key.table(),
                            key.key(),
                            Erasure.of(erase),
                            erase.position().place().arrival());
                    out.collect(Piece.finding(Role.UNRECORDED, order));
                }
            }
        }

        private void take(Scope.Subject of, Role role, Change change, Collector<Piece> out) {
            if ((role == Role.KEPT
                            ? undos.coveringStored(key.table(), key.key(), change)
                            : undos.coveringFresh(key.table(), key.key(), change))
                    != null) {
                return;
            }
            boolean erased = of.table().rules().erases(erasure, change);
            if (change.kind() == Change.Kind.ERASE) {
                erasure = erasure.and(Erasure.of(change));
                erasedBefore |= role == Role.CARRIED || role == Role.ORDERED;
                (role == Role.CARRIED ? carried : given).add(change);
            } else if (erased && change.kind() == Change.Kind.MERGE) {
                erasesOfMerged(change.patch()).forEach(order -> out.collect(Piece.finding(Role.MERGED, order)));
            } else if (role == Role.UNTRACED && !erased && !isForestalled(of.table(), change)) {
                requireNotErased(change.position().place());
                count(Tally.RETURNING, 1);
            }
            // The timeline drops what is erased, as only it knows where a change is moved to.
            packer.add(pack, key.key(), role == Role.KEPT ? refit(of, change) : change);
        }

        /** An erase also drops changes of later times that it found waiting. */
        private boolean isForestalled(Table table, Change change) {
            return Stream.concat(given.stream(), carried.stream())
                    .anyMatch(erase -> Waiting.isDroppedBy(erase, change, table.rules()));
        }

        private List<Erase> erasesOfMerged(Patch merge) {
            List<Key> keys = IntStream.range(0, merge.size())
                    .mapToObj(i -> new Key(merge.name(i)))
                    .toList();
            return Erase.ofMerged(key.table(), keys, erasure);
        }

        private void requireNotErased(LogPlace place) {
            if (erasedBefore) {
                throw new Refusal(
                        "Under this job file, an erase in the table " + key.table() + " would miss the record at "
                                + spell(place)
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
                        "The record at " + spell(place) + " cannot be read again, so the table " + table.name()
                                + " must keep its change, but " + misfit.getMessage()
                                + ". Undo the edit, or take that record back"
                                + " with `retcon undo`.");
            }
        }

        private void send(Collector<Piece> out) {
            if (pack.capacity() > 0) {
                out.collect(Piece.of(Role.CARRIED, key.text(), batches++, pack.toBytes()));
                pack = new ChangePacker.Pack();
            }
        }

        private void count(Tally tally, long count) {
            if (count > 0) {
                tally.add(getRuntimeContext(), key.table(), count);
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

    /** The erase in a key's head has lost its arrival. */
    private static boolean standsFor(Change given, Change carried) {
        long arrival = carried.position().place().arrival();
        Erasure known = Erasure.of(given);
        return known.and(Erasure.of(carried)).equals(known)
                && (arrival == LogPlace.UNSTAMPED
                        || arrival == given.position().place().arrival());
    }

    /** A change that was stored without lineage no longer knows its file. */
    private static @Nullable Origin originOf(Change change) {
        LogPlace place = change.position().place();
        boolean needsNone = change.origin() != null || (change.isEnd() && change.kind() == Change.Kind.DELETE);
        return needsNone ? change.origin() : new Origin(spell(place), place.arrival());
    }

    private static String spell(LogPlace place) {
        return place.topic() + "/" + place.partition() + "/" + place.offset();
    }
}
