package dev.retcon.mend.repair;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.retcon.mend.repair.Difference.Kind;
import dev.retcon.mend.repair.Sighting.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.MapPartitionFunction;
import org.apache.flink.util.Collector;

/**
 * Compares all that is known of one key. Extra rows go first and the others follow in order of time, so that no
 * correction makes two versions overlap.
 */
final class Comparison implements MapPartitionFunction<Sighting, Difference> {
    private static final long serialVersionUID = 1L;

    private final boolean allMoving;

    /** What a later record replaces. A stray record only replaces one in its own partition. */
    private record Place(String topic, int strayPartition, String rowKey) {
        static Place of(Sighting row) {
            int partition = row.source() == Source.STRAY ? row.partition() : -1;
            return new Place(row.topic(), partition, new String(row.rowKey(), ISO_8859_1));
        }
    }

    /** @param allMoving whether no topic is read, because the job has left the state behind */
    Comparison(boolean allMoving) {
        this.allMoving = allMoving;
    }

    /** The key comes first, because Flink sorts fast only by a string's first few bytes. */
    static String groupOf(Sighting row) {
        return row.key() == null ? row.table() + "/" + Place.of(row).rowKey() : row.key() + row.table();
    }

    @Override
    public void mapPartition(Iterable<Sighting> sightings, Collector<Difference> out) {
        // By place, since Flink's state reader may hand a key over once for each state that holds it.
        Map<Place, Sighting> wanted = new HashMap<>();
        Map<Place, Sighting> held = new HashMap<>();
        Map<Place, Sighting> live = new HashMap<>();
        boolean moving = allMoving;
        Sighting erasure = null;
        for (Sighting row : sightings) {
            switch (row.source()) {
                case STATE -> wanted.put(Place.of(row), row);
                case LIVE -> live.put(Place.of(row), row);
                case MOVING -> moving = true;
                case ERASURE -> erasure = row;
                default -> held.merge(Place.of(row), row, (one, other) -> one.order() > other.order() ? one : other);
            }
        }
        held.values().removeIf(row -> row.value() == null);
        if (moving) {
            held.values().removeIf(row -> row.source() == Source.TOPIC);
            held.putAll(live);
        }
        List<Difference> differences = compare(new ArrayList<>(wanted.values()), held, erasure != null);
        differences.forEach(out::collect);
        if (erasure != null && !differences.isEmpty()) {
            out.collect(new Difference(Kind.ERASED, erasure, null, true));
        }
    }

    private static List<Difference> compare(List<Sighting> wanted, Map<Place, Sighting> held, boolean erasing) {
        List<Difference> differences = new ArrayList<>();
        wanted.sort(Comparator.comparingLong(Sighting::order));
        for (Sighting row : wanted) {
            Sighting old = held.remove(Place.of(row));
            if (old == null) {
                differences.add(new Difference(Kind.MISSING, row, null, erasing));
            } else if (!Arrays.equals(old.value(), row.value())) {
                differences.add(new Difference(Kind.STALE, row, old.value(), erasing));
            }
        }
        List<Difference> extra = held.values().stream()
                .map(row -> new Difference(Kind.EXTRA, row, null, erasing))
                .toList();
        differences.addAll(0, extra);
        return differences;
    }
}
