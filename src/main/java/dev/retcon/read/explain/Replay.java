package dev.retcon.read.explain;

import dev.retcon.engine.Forecast;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.TableEngine;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Extras;
import dev.retcon.engine.rules.KeepWhen;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.MemoryPageStore;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.engine.timeline.report.Corrections;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the job's own {@link TableEngine} makes of one key's changes: where each lands, and the row after each step. */
final class Replay {
    private final Map<ChangeId, Change> placed = new HashMap<>();
    private final NavigableMap<Long, List<Change>> steps = new TreeMap<>();
    private final NavigableMap<Long, Version> rows = new TreeMap<>();
    private final NavigableMap<Long, Version> versions = new TreeMap<>();
    private final Map<ChangeId, Long> due = new HashMap<>();
    private final @Nullable Erasure erasure;
    private final Horizon horizon;
    private final long lastEraseArrival;
    private final Rules rules;
    private final Visit visit;
    private final InstantSource clock;

    /** What tells a change from the others, wherever it is moved. */
    record ChangeId(LogPlace place, Moment moment, Change.Kind kind) {
        static ChangeId of(Change change) {
            Position own = change.unmoved().position();
            return new ChangeId(own.place(), own.moment(), change.kind());
        }
    }

    /**
     * @param store the key as the state holds it, which is changed
     * @param visit with the key's other changes, in the order of their arrival
     */
    Replay(Rules rules, PageStore store, Visit visit, StandingOrders orders, InstantSource clock) {
        this.visit = visit;
        this.rules = rules;
        this.clock = clock;
        new Forecast(visit.table(), rules, orders, clock).catchUp(visit, store, Corrections.UNHEARD);
        Timeline timeline = new Timeline(rules, clock::millis);
        timeline.changes(store, page -> page.forEach(this::place));
        timeline.versions(visit.key(), store, version -> versions.put(version.from(), version));
        new Timeline(rules.withVersionForEachStep()).versions(visit.key(), store, step -> rows.put(step.from(), step));
        Head head = store.head();
        erasure = head == null || !head.isErased() ? null : head.erasure();
        horizon = orders.horizon(visit.table());
        Waiting.in(store).forEach(waiting -> due.put(ChangeId.of(waiting.change()), waiting.due()));
        lastEraseArrival = visit.changes().stream()
                .filter(change -> change.kind() == Change.Kind.ERASE)
                .mapToLong(erase -> erase.position().place().arrival())
                .max()
                .orElse(Long.MIN_VALUE);
    }

    Sources sources() {
        return rules.sources();
    }

    /** One source's own rows. Its changes are in their places already, so none is moved or waits. */
    Replay ofSource(int source) {
        Rules alone = new Rules(
                rules.tracking(),
                rules.listed(),
                rules.newVersion(),
                rules.validTo(),
                Map.of(),
                Map.of(),
                Sources.ONE,
                KeepWhen.ALWAYS,
                Map.of(),
                Set.of(),
                Extras.NONE);
        List<Change> own = steps.values().stream()
                .flatMap(List::stream)
                .filter(change -> sources().indexOf(change) == source)
                .toList();
        return new Replay(
                alone,
                new MemoryPageStore(),
                Visit.of(visit.table(), visit.key(), own),
                StandingOrders.none(visit.table(), alone),
                clock);
    }

    /** When a change that is dated ahead will count, in epoch milliseconds; null for any other. */
    @Nullable
    Long due(Change change) {
        return due.get(ChangeId.of(change));
    }

    /** The change where it lies in the end; null if it is not kept. */
    @Nullable
    Change placed(Change change) {
        return placed.get(ChangeId.of(change));
    }

    /** By time, the changes in their order. */
    NavigableMap<Long, List<Change>> steps() {
        return steps;
    }

    NavigableMap<Long, Version> versions() {
        return versions;
    }

    /** Null where the key is absent. */
    @Nullable
    Row rowAt(long time) {
        Map.Entry<Long, Version> step = rows.floorEntry(time);
        if (step == null) {
            return null;
        }
        Long end = step.getValue().to();
        return end == null || time < end ? step.getValue().row() : null;
    }

    @Nullable
    Row rowBefore(long time) {
        return rowAt(time - 1);
    }

    /** The step whose row the version has, since an untracked column takes its last value. */
    long lastStepOf(Version version) {
        Long next = versions.higherKey(version.from());
        return next == null ? rows.lastKey() : Objects.requireNonNull(rows.lowerKey(next));
    }

    @Nullable
    Erasure erasure() {
        return erasure;
    }

    Horizon horizon() {
        return horizon;
    }

    /** Of a change that was undone, whether an erase may have dropped it otherwise, also while it waited. */
    boolean wouldBeErased(Change change) {
        return erasure != null
                && (rules.erases(erasure, change) || change.position().place().arrival() <= lastEraseArrival);
    }

    private void place(Change change) {
        placed.put(ChangeId.of(change), change);
        steps.computeIfAbsent(change.position().time(), time -> new ArrayList<>())
                .add(change);
    }
}
