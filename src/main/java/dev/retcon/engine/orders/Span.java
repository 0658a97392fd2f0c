package dev.retcon.engine.orders;

import dev.retcon.engine.model.LogPlace;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.Validate;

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
    public Span {
        Objects.requireNonNull(topic);
        Objects.requireNonNull(topicId);
        Validate.isTrue(
                runs.length > 0 && runs.length % 2 == 0 && runs[0] >= 0 && ArrayUtils.isSorted(runs),
                "no runs of offsets");
    }

    public long first() {
        return runs[0];
    }

    public long last() {
        return runs[runs.length - 1];
    }

    /** How many offsets its runs have. */
    public long length() {
        long length = 0;
        for (int i = 0; i < runs.length; i += 2) {
            length += runs[i + 1] - runs[i] + 1;
        }
        return length;
    }

    public Span withUnstamped() {
        return new Span(topic, topicId, partition, runs, since, until, true);
    }

    Span leftBehind() {
        return new Span(topic, topicId, LogPlace.leftBehind(partition), runs, since, until, unstamped);
    }

    public boolean covers(LogPlace place) {
        return place.partition() == partition && place.topic().equals(topic) && covers(place.offset(), place.arrival());
    }

    public boolean covers(long offset, long arrival) {
        boolean inTime = arrival < 0 ? unstamped : arrival >= since && arrival <= until;
        int found = Arrays.binarySearch(runs, offset);
        // Between a first and a last offset, the place to insert is odd.
        return inTime && (found >= 0 || (-found - 1) % 2 == 1);
    }
}
