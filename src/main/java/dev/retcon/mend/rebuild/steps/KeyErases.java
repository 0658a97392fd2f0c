package dev.retcon.mend.rebuild.steps;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.job.ChangePacker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The erases of one key in a rebuild. All that takes an erase from the old state to the new one is here: {@link #carry} and
 * {@link #order} send erases to their keys as changes, ahead of all others, and an instance gathers those that arrive. They
 * then go into the new timeline like any change.
 */
public final class KeyErases {
    /** Those that a record or an order gives for this very key. */
    private final List<Change> onRecord = new ArrayList<>(0);

    private final List<Change> carried = new ArrayList<>(0);
    private Erasure erasure = Erasure.NONE;
    private Erasure ordered = Erasure.NONE;

    /** What the commands say, as far as the key's changes have made them reach. No erase that may have to wait is in it. */
    private Erasure reached = Erasure.NONE;

    private boolean erasedBefore;

    KeyErases() {}

    /** Sends the erases that a key's old state holds. A table that is not rebuilt brings its whole calendar along anyway. */
    static void carry(Scope scope, TableKey key, PageStore old, ChangePacker packer, Consumer<KeyPart> out) {
        Head head = old.head();
        if (head != null && head.isErased()) {
            send(scope, KeyPart.Kind.CARRIED_ERASE, key, head.erasure().change(LogPlace.UNSTAMPED), packer, out);
        }
        if (scope.subjects().containsKey(key.table())) {
            Waiting.erasesIn(old).forEach(erase -> send(scope, KeyPart.Kind.CARRIED_ERASE, key, erase, packer, out));
        }
    }

    /** Sends an erase of the orders topic. A table that is not rebuilt has it in its state, or gets it from the job. */
    public static void order(Scope scope, Erase erase, ChangePacker packer, Consumer<KeyPart> out) {
        if (scope.subjects().containsKey(erase.table())) {
            for (String key : erase.keys()) {
                TableKey erased = new TableKey(erase.table(), new Key(key));
                send(scope, KeyPart.Kind.ORDERED_ERASE, erased, erase.change(), packer, out);
            }
        }
    }

    /** An erase holds for its key, and for the key that the present job file's cleaning makes of that. */
    private static void send(
            Scope scope, KeyPart.Kind kind, TableKey key, Change erase, ChangePacker packer, Consumer<KeyPart> out) {
        out.accept(KeyPart.of(kind, key, KeyPart.FIRST, erase, packer));
        TableKey cleaned = scope.cleaned(key);
        if (!cleaned.equals(key)) {
            out.accept(KeyPart.of(KeyPart.Kind.CARRIED_ERASE, cleaned, KeyPart.FIRST, erase, packer));
        }
    }

    void add(KeyPart.Kind kind, Change erase) {
        Erasure added = Erasure.of(erase);
        erasure = erasure.and(added);
        ordered = kind == KeyPart.Kind.ORDERED_ERASE ? ordered.and(added) : ordered;
        reached = added.saysOnlyTime() ? reached : reached.and(added);
        erasedBefore |= kind == KeyPart.Kind.CARRIED_ERASE || kind == KeyPart.Kind.ORDERED_ERASE;
        (kind == KeyPart.Kind.CARRIED_ERASE ? carried : onRecord).add(erase);
    }

    /** A command reaches as far as the newest change that it takes, which the old state may never have met. */
    void meet(Change change) {
        reached = reached.after(change);
        erasure = erasure.after(change);
    }

    /** Whether the key had been erased before this rebuild, and not only by a record as it is read now. */
    boolean wereGivenBefore() {
        return erasedBefore;
    }

    /** Whether they take the change, as it is dated now. */
    boolean cover(Change change, Rules rules) {
        return rules.erases(erasure, change);
    }

    /** Whether one of them drops a change of a later time, because it found that change waiting. */
    boolean dropWaiting(Change change, Rules rules) {
        return Stream.concat(onRecord.stream(), carried.stream())
                .anyMatch(erase -> Waiting.isDroppedBy(erase, change, rules));
    }

    /** What they erase, if the old state has not carried all of that out. An erase that has had to wait is left to the job. */
    Optional<Erasure> news(Rules rules) {
        Erasure known = Erasure.NONE.withErasesIn(carried);
        Erasure all = known.and(reached)
                .withErasesIn(onRecord.stream()
                        .filter(erase -> !Waiting.hadToWait(erase, rules))
                        .toList());
        return Optional.of(all).filter(any -> all.isNewsAfter(known));
    }

    /** The orders for the keys that a covered change had merged into this one. */
    List<Erase> ofMerged(String table, Patch merge) {
        return Erase.ofMerged(table, merge, erasure);
    }

    /** The orders that the orders topic lacks. {@code explain}, new tables and a rebuild without state need them. */
    List<Erase> unrecorded(Scope scope, TableKey key, String orderId) {
        List<Erase> orders = new ArrayList<>();
        Scope.Subject subject = scope.subjects().get(key.table());
        if (subject != null) {
            ofRecords(key, subject.table().rules()).ifPresent(orders::add);
        }
        if ((!carried.isEmpty() || !reached.equals(Erasure.NONE))
                && scope.cleaned(key).equals(key)) {
            orders.addAll(ofState(key, orderId));
        }
        return orders;
    }

    /**
     * The note that the job would have given, had it been the first to read these erases from their records. It will not
     * read them again, and once they have expired, a new table learns of them from the orders alone.
     */
    private Optional<Erase> ofRecords(TableKey key, Rules rules) {
        List<Change> news = onRecord.stream()
                .filter(erase -> !ordered.and(Erasure.of(erase)).equals(ordered) && !Waiting.hadToWait(erase, rules))
                .toList();
        return news.stream()
                .map(erase -> erase.position().place())
                .max(Comparator.comparingLong(LogPlace::arrival))
                .map(last -> Erase.ofRecord(key.table(), key.key(), Erasure.NONE.withErasesIn(news), last));
    }

    /** The orders for what only the old state or this rebuild knows. */
    private List<Erase> ofState(TableKey key, String orderId) {
        List<Change> erases = new ArrayList<>(carried);
        erases.sort(Comparator.comparingLong(erase -> -erase.position().place().arrival()));
        Erasure known = Erasure.NONE.withErasesIn(onRecord).withErasesIn(carried);
        if (!known.and(reached).equals(known)) {
            erases.add(reached.change(LogPlace.UNSTAMPED));
        }
        List<Erase> orders = new ArrayList<>();
        for (Change erase : erases) {
            if (onRecord.stream().noneMatch(other -> standsFor(other, erase))) {
                onRecord.add(erase);
                orders.add(Erase.noting(
                        orderId,
                        key.table(),
                        key.key(),
                        Erasure.of(erase),
                        erase.position().place().arrival()));
            }
        }
        return orders;
    }

    /** A key's head does not store when its erase arrived, so an erase from there matches any arrival. */
    private static boolean standsFor(Change onRecord, Change carried) {
        long arrival = carried.position().place().arrival();
        Erasure known = Erasure.of(onRecord);
        return known.and(Erasure.of(carried)).equals(known)
                && (arrival == LogPlace.UNSTAMPED
                        || arrival == onRecord.position().place().arrival());
    }
}
