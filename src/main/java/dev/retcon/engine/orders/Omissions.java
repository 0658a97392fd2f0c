package dev.retcon.engine.orders;

import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The elements that one input of a table passes over, because they were erased before it read them. */
public final class Omissions {
    /** Stands for every element of a record, or every key of an element. */
    public static final int ALL = -1;

    private final Set<Place> places = new HashSet<>();

    /**
     * @param arrival tells the record from one that had its offset in an earlier topic
     * @param key which of the element's keys, in the order in which it gives them
     */
    public record Place(int partition, long offset, long arrival, int element, int key) {
        static final int NUMBERS = 5;

        public static Place of(LogPlace place, int element, int key) {
            return new Place(place.partition(), place.offset(), place.arrival(), element, key);
        }

        private static Place of(List<Long> numbers) {
            return new Place(
                    numbers.get(0).intValue(),
                    numbers.get(1),
                    numbers.get(2),
                    numbers.get(3).intValue(),
                    numbers.get(4).intValue());
        }

        /** A stored format. */
        List<Long> numbers() {
            return List.of((long) partition, offset, arrival, (long) element, (long) key);
        }
    }

    public static Omissions of(Collection<Inheritance> orders, String table, InputId input) {
        Omissions omissions = new Omissions();
        orders.stream().filter(order -> order.isFor(table, input)).forEach(order -> order.places()
                .forEach(numbers -> omissions.add(Place.of(numbers))));
        return omissions;
    }

    /** Returns false if it has the place already. */
    public boolean add(Place place) {
        return places.add(place);
    }

    public boolean isEmpty() {
        return places.isEmpty();
    }

    public boolean has(LogPlace place, int key) {
        return !places.isEmpty()
                && (places.contains(Place.of(place, ALL, ALL))
                        || places.contains(Place.of(place, place.element(), ALL))
                        || places.contains(Place.of(place, place.element(), key)));
    }
}
