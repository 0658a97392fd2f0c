package dev.retcon.engine;

import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.ends.Close;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.ends.KeyCloses;
import dev.retcon.engine.timeline.ends.KeyScope;
import dev.retcon.engine.timeline.prune.Horizon;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The closes of one table that no undo has voided. It works out once which of them hold for the keys of a scope, so that
 * neither a change nor an undo costs more as the closes pile up.
 */
final class StandingCloses {
    private final String table;
    private final UndoIndex undos;
    private final Predicate<Close> isDue;
    private final Set<CloseRecord> closeRecords = new HashSet<>();

    /** For each topic and partition, the places of the close records by their offsets. */
    private final Map<List<Object>, NavigableMap<Long, Set<LogPlace>>> places = new HashMap<>();

    private final Map<KeyScope, List<Close>> byScope = new HashMap<>();
    private final Set<List<Integer>> scopeColumns = new LinkedHashSet<>();
    private final Map<List<KeyScope>, KeyCloses> cache = new HashMap<>();

    /** @param isDue whether some keys may not have met a close yet */
    StandingCloses(String table, UndoIndex undos, Predicate<Close> isDue) {
        this.table = table;
        this.undos = undos;
        this.isDue = isDue;
    }

    /** Returns the closes that these records complete. */
    List<Close> add(List<CloseRecord> more) {
        Set<Close> known = new HashSet<>();
        byScope.values().forEach(known::addAll);
        closeRecords.addAll(more);
        closeRecords.removeAll(Close.middleRows(closeRecords));
        for (CloseRecord closeRecord : more) {
            LogPlace place = closeRecord.place();
            places.computeIfAbsent(List.of(place.topic(), place.partition()), first -> new TreeMap<>())
                    .computeIfAbsent(place.offset(), first -> new HashSet<>())
                    .add(place);
        }
        byScope.clear();
        cache.clear();
        List<Close> all = Close.of(closeRecords);
        for (Close close : all) {
            byScope.computeIfAbsent(close.scope(), first -> new ArrayList<>()).add(close);
            scopeColumns.add(close.scope().columns());
        }
        return all.stream().filter(close -> !known.contains(close)).toList();
    }

    /** Must be called for each new undo, since one that voids a close outdates the cache. */
    void meet(Undo undo) {
        if (undo.onlyKey() == null && isHitBy(undo)) {
            cache.clear();
        }
    }

    /** Must be called when tasks have come or gone, since the cache records which closes are due. */
    void forgetWhatIsDue() {
        cache.clear();
    }

    /** Whether the undo names a record that belongs to a close. */
    boolean isHitBy(Undo undo) {
        return undo.spans().stream()
                .flatMap(span -> places
                        .getOrDefault(List.of(span.topic(), span.partition()), Collections.emptyNavigableMap())
                        .subMap(span.first(), true, span.last(), true)
                        .values()
                        .stream())
                .flatMap(Set::stream)
                .anyMatch(place -> undo.names(table, place));
    }

    KeyCloses of(Key key) {
        if (byScope.isEmpty()) {
            return KeyCloses.NONE;
        }
        List<KeyScope> scopes = scopeColumns.stream()
                .map(columns -> KeyScope.of(columns, key))
                .filter(byScope::containsKey)
                .toList();
        KeyCloses closes = cache.computeIfAbsent(scopes, this::standingIn);
        boolean hasOwn = undos.onlyFor(key).stream().anyMatch(this::isHitBy);
        return !hasOwn
                ? closes
                : closes.without(close -> close.places().stream()
                        .map(place ->
                                undos.idOf(table, key, place, close.position().time()))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    /**
     * The records that are no longer needed under a horizon. Of the closes up to it, each input and scope needs only its last,
     * which ends all that an earlier one would. That does not hold if the rows between them replace only some columns. A close
     * that has been taken back stays, since its ends are found by it.
     */
    Set<CloseRecord> outdatedBy(Horizon horizon, Rules rules) {
        Set<LogPlace> outdated = new HashSet<>();
        Set<LogPlace> needed = new HashSet<>();
        for (List<Close> ofScope : byScope.values()) {
            Set<InputId> hasLater = new HashSet<>();
            for (Close close : ofScope.stream()
                    .sorted(Comparator.comparing(Close::position).reversed())
                    .toList()) {
                InputId input = close.place().input();
                boolean old = horizon.compacts(close.end()) && undoOf(close) == null && !isHitForAKey(close);
                boolean goes = old
                        && !hasLater.add(input)
                        && !(close.isExtract() && rules.partlyFed().contains(input));
                (goes ? outdated : needed).addAll(close.places());
                (goes ? outdated : needed).addAll(close.rows());
            }
        }
        outdated.removeAll(needed);
        return closeRecords.stream()
                .filter(record -> outdated.contains(record.place()))
                .collect(Collectors.toSet());
    }

    void remove(Set<CloseRecord> records) {
        closeRecords.removeAll(records);
        List<CloseRecord> left = List.copyOf(closeRecords);
        places.clear();
        add(left);
    }

    private boolean isHitForAKey(Close close) {
        return close.places().stream().anyMatch(place -> undos.coversForAnyKey(table, place));
    }

    private @Nullable String undoOf(Close close) {
        return close.undo(
                place -> undos.idOf(table, null, place, close.position().time()));
    }

    private KeyCloses standingIn(List<KeyScope> scopes) {
        List<Close> all = scopes.stream()
                .flatMap(scope -> byScope.getOrDefault(scope, List.of()).stream())
                .toList();
        return new KeyCloses(all, all.stream().filter(isDue).toList(), Map.of()).without(this::undoOf);
    }
}
