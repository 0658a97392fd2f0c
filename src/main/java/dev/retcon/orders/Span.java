package dev.retcon.orders;

import dev.retcon.model.LogPlace;
import java.io.Serializable;
import java.util.Arrays;

/**
 * Some records of one input partition. Offsets alone would not do, as a topic that is cut short or made anew uses them again.
 *
 * @param runs the first and the last offset of each run of records, in ascending order
 * @param since the earliest Kafka timestamp that such a record has
 * @param until the latest
 * @param unstamped whether it covers changes whose timestamp is not known
 */
public record Span(String topic, String topicId, int partition, long[] runs, long since, long until, boolean unstamped)
        implements Serializable {
    public boolean covers(LogPlace place) {
        if (place.partition() != partition || !place.topic().equals(topic)) {
            return false;
        }
        boolean inTime = place.arrival() < 0 ? unstamped : place.arrival() >= since && place.arrival() <= until;
        int found = Arrays.binarySearch(runs, place.offset());
        // Between a first and a last offset, the place to insert is odd.
        return inTime && (found >= 0 || (-found - 1) % 2 == 1);
    }
}
