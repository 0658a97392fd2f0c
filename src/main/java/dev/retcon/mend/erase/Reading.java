package dev.retcon.mend.erase;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One record as one decoder reads it, by element and key. */
final class Reading implements Decoded {
    private final Input input;
    private final Map<About, List<Change>> changes = new LinkedHashMap<>();

    /** The place of each message in the record, by its first element. */
    private final TreeMap<Integer, Integer> messages = new TreeMap<>();

    /** By the place of a message that is a batch, the member that lists its elements. */
    private final Map<Integer, String> batches = new HashMap<>();

    /** Of the elements that gave changes or were rejected. */
    private final Set<LogPlace> places = new LinkedHashSet<>();

    private int messageCount;
    private boolean whole = true;

    /** An element, and one of its keys. */
    record About(LogPlace place, Key key) {}

    private Reading(Input input) {
        this.input = input;
    }

    static Reading of(InputRecord record, RecordDecoder decoder, Input input) {
        Reading reading = new Reading(input);
        decoder.decode(record, reading);
        return reading;
    }

    Set<About> all() {
        return changes.keySet();
    }

    /** Empty if the element was rejected or skipped. */
    List<Change> changes(About about) {
        return changes.getOrDefault(about, List.of());
    }

    /** Whether nothing was rejected or skipped. */
    boolean isWhole() {
        return whole;
    }

    /** Whether every element has something of this part in it. */
    boolean isAllIn(Part part) {
        return messageCount <= 1
                && (part.member() == null || !part.member().equals(batches.getOrDefault(0, input.row())));
    }

    List<LogPlace> placesIn(Part part) {
        return places.stream().filter(place -> part(place).overlaps(part)).toList();
    }

    Part part(LogPlace place) {
        Map.Entry<Integer, Integer> message = messages.floorEntry(place.element());
        return message == null
                ? new Part(0, null, 0)
                : new Part(
                        message.getValue(),
                        batches.getOrDefault(message.getValue(), input.row()),
                        place.element() - message.getKey());
    }

    @Override
    public void message(int firstElement) {
        messages.put(firstElement, messageCount++);
    }

    @Override
    public void batch(String member) {
        batches.put(messageCount - 1, member);
    }

    @Override
    public void change(Key key, Change change) {
        places.add(change.position().place());
        if (change.kind() != Change.Kind.SPARED) {
            listOf(change.position().place(), key).add(change);
        }
    }

    @Override
    public void rejected(Rejection rejection) {
        whole = false;
        places.add(rejection.place());
        rejection.entities().forEach(key -> listOf(rejection.place(), key));
    }

    /** The first row of a scope comes with such a record, and is read like any other. */
    @Override
    public void closeRecord(CloseRecord closeRecord) {
        whole &= closeRecord.kind() == CloseRecord.Kind.SCOPE_ROW;
    }

    @Override
    public void skipped() {
        whole = false;
    }

    private List<Change> listOf(LogPlace place, Key key) {
        return changes.computeIfAbsent(new About(place, key), first -> new ArrayList<>(1));
    }
}
