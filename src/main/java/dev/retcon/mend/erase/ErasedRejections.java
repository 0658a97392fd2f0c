package dev.retcon.mend.erase;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.input.InputTopics;
import dev.retcon.kafka.inputs.RejectedRecord;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the records of the rejected topic that are of an erased key. Such a record may hold only one row of a message, and it
 * lacks the time of its arrival, so the input's own record is asked for as long as that is there.
 */
public final class ErasedRejections {
    private final ErasedRecords erased;
    private final Set<String> topics;
    private final Set<Place> wanted = new HashSet<>();
    private final Map<Place, List<Key>> erasedKeys = new HashMap<>();

    private record Place(String topic, int partition, long offset) {}

    public ErasedRejections(ErasedRecords erased) {
        this.erased = erased;
        topics = erased.topics();
    }

    /** Is told of all rejections ahead of {@link #withInputs}. */
    public void expect(InputRecord rejection) {
        Place place = placeOf(rejection);
        if (place != null) {
            wanted.add(place);
        }
    }

    public ErasedRejections withInputs(InputTopics inputs) {
        for (String topic : topics) {
            Map<Integer, Long> from = new HashMap<>();
            Map<Integer, Long> ends = new HashMap<>();
            wanted.stream().filter(place -> place.topic().equals(topic)).forEach(place -> {
                from.merge(place.partition(), place.offset(), Math::min);
                ends.merge(place.partition(), place.offset() + 1, Math::max);
            });
            Map<Integer, Long> present = inputs.ends(topic);
            ends.keySet().retainAll(present.keySet());
            ends.replaceAll((partition, end) -> Math.min(end, present.getOrDefault(partition, 0L)));
            inputs.scan(topic, from, ends, record -> {
                Place place = new Place(topic, record.partition(), record.offset());
                if (wanted.contains(place)) {
                    erasedKeys.put(
                            place,
                            erased.judge(record).erased().stream()
                                    .map(Element::key)
                                    .toList());
                }
                return true;
            });
        }
        return this;
    }

    public boolean covers(InputRecord rejection) {
        Place place = placeOf(rejection);
        if (place == null) {
            return false;
        }
        List<Key> ofInput = erasedKeys.get(place);
        if (ofInput == null) {
            return erased.erasesPiece(new RejectedRecord(rejection).asInput(LogPlace.UNSTAMPED));
        }
        if (ofInput.isEmpty()) {
            return false;
        }
        Set<Key> own = erased.keysIn(new RejectedRecord(rejection).asInput(rejection.timestamp()));
        return own.isEmpty() || !Collections.disjoint(own, ofInput);
    }

    /** Null unless it is of a topic with erased keys. */
    private @Nullable Place placeOf(InputRecord rejection) {
        RejectedRecord.Culprit culprit = new RejectedRecord(rejection).culprit();
        return culprit.isOneRecord() && topics.contains(culprit.topic())
                ? new Place(culprit.topic(), culprit.partition(), culprit.offset())
                : null;
    }
}
