package dev.retcon.engine.orders;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the undo that covers a change, at a cost that does not grow with the number of undos.
 *
 * <p>Each span lies in the smallest <em>block</em> that holds all its offsets. A block is the offsets that agree in all but
 * their last few bits, so an offset is in just one block of each size, and only the sizes in use need a look.
 */
public final class UndoIndex {
    private final Map<String, String> topicIds;
    private final Set<String> ids = new HashSet<>();
    private final Map<String, Map<Integer, Blocks>> topics = new HashMap<>();
    private final Map<String, List<Undo>> byOnlyKey = new HashMap<>();

    /** @param current whether the span is of the topic that has its name now */
    private record Indexed(Undo undo, Span span, boolean current) {}

    private record Block(int bits, long prefix) {}

    /** The spans of one partition. */
    private static final class Blocks {
        private final Map<Block, List<Indexed>> spans = new HashMap<>();
        private final BitSet sizes = new BitSet();
        private long highest = -1;

        void add(Indexed indexed) {
            Span span = indexed.span();
            int bits = Long.SIZE - Long.numberOfLeadingZeros(span.first() ^ span.last());
            spans.computeIfAbsent(new Block(bits, span.first() >> bits), first -> new ArrayList<>())
                    .add(indexed);
            sizes.set(bits);
            highest = Math.max(highest, span.last());
        }
    }

    /** @param topicIds by name, of the input topics as they are now */
    public UndoIndex(Map<String, String> topicIds) {
        this.topicIds = topicIds;
    }

    public static UndoIndex of(Collection<Undo> undos, Map<String, String> topicIds) {
        UndoIndex index = new UndoIndex(topicIds);
        undos.forEach(index::add);
        return index;
    }

    /** Returns false if it has the undo already. */
    public boolean add(Undo given) {
        if (!ids.add(given.id())) {
            return false;
        }
        Undo undo = given.visiting(Map.of());
        for (Span span : undo.spans()) {
            topics.computeIfAbsent(span.topic(), first -> new HashMap<>())
                    .computeIfAbsent(span.partition(), first -> new Blocks())
                    .add(new Indexed(undo, span, span.topicId().equals(topicIds.get(span.topic()))));
        }
        if (undo.onlyKey() != null) {
            byOnlyKey
                    .computeIfAbsent(undo.onlyKey(), first -> new ArrayList<>())
                    .add(undo);
        }
        return true;
    }

    /** For a change in the state, which may stem from an earlier topic of the same name. An erase is never covered. */
    public @Nullable Undo coveringStored(String table, Key key, Change change) {
        return change.kind() == Change.Kind.ERASE
                ? null
                : covering(table, key, change.position().place(), Undo.timeOf(change), false);
    }

    /** For a change that has just been read, from the topic that has the name now. */
    public @Nullable Undo coveringFresh(String table, Key key, Change change) {
        return change.kind() == Change.Kind.ERASE
                ? null
                : covering(table, key, change.position().place(), Undo.timeOf(change), true);
    }

    /** Whether a record is taken back for all keys. */
    public boolean coversWhole(String table, LogPlace place) {
        return find(place, false, undo -> undo.isFor(table, null)) != null;
    }

    /** Whether a record is taken back for at least one key. */
    public boolean coversForAnyKey(String table, LogPlace place) {
        return find(place, false, undo -> undo.names(table, place)) != null;
    }

    /**
     * The id of the undo that takes back what a record has said for this time; null if there is none.
     *
     * @param key null to ask for an undo of all keys
     */
    public @Nullable String idOf(String table, @Nullable Key key, LogPlace place, long time) {
        Undo undo = covering(table, key, place, time, false);
        return undo == null ? null : undo.id();
    }

    /** The undos that are limited to this key, in whatever table. */
    public List<Undo> onlyFor(Key key) {
        return byOnlyKey.getOrDefault(key.json(), List.of());
    }

    private @Nullable Undo covering(String table, @Nullable Key key, LogPlace place, long time, boolean onlyCurrent) {
        return topics.isEmpty()
                ? null
                : find(place, onlyCurrent, undo -> undo.isFor(table, key) && !undo.spares(table, time, place));
    }

    private @Nullable Undo find(LogPlace place, boolean onlyCurrent, Predicate<Undo> fits) {
        Blocks blocks = topics.getOrDefault(place.topic(), Map.of()).get(place.partition());
        if (blocks == null || place.offset() > blocks.highest) {
            return null;
        }
        for (int bits = blocks.sizes.nextSetBit(0); bits >= 0; bits = blocks.sizes.nextSetBit(bits + 1)) {
            for (Indexed indexed : blocks.spans.getOrDefault(new Block(bits, place.offset() >> bits), List.of())) {
                if ((indexed.current() || !onlyCurrent)
                        && indexed.span().covers(place.offset(), place.arrival())
                        && fits.test(indexed.undo())) {
                    return indexed.undo();
                }
            }
        }
        return null;
    }
}
