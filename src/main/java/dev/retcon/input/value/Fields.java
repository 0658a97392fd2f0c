package dev.retcon.input.value;

import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.text.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An object. Its members are indexed in the order of their names, so the order they came in cannot matter. */
public final class Fields implements Node {
    public static final Fields EMPTY = new Fields(new String[0], new Node[0], new int[0]);

    /** Up to this size, plain loops beat searching and sorting. */
    private static final int FEW = 24;

    private final String[] names;
    private final Node[] values;
    private final int[] places;

    private final @Nullable Fields defaults;

    private Fields(String[] names, Node[] values, int[] places) {
        this(names, values, places, null);
    }

    private Fields(String[] names, Node[] values, int[] places, @Nullable Fields defaults) {
        this.defaults = defaults;
        this.names = names;
        this.values = values;
        this.places = places;
    }

    /** Copies a range of members, given in the order of the record. */
    public static Fields of(String[] names, Node[] values, int from, int to) {
        int[] places = byName(names, from, to - from);
        String[] sortedNames = new String[places.length];
        Node[] sortedValues = new Node[places.length];
        for (int i = 0; i < places.length; i++) {
            sortedNames[i] = names[from + places[i]];
            sortedValues[i] = values[from + places[i]];
            if (i > 0 && isSame(sortedNames[i], sortedNames[i - 1])) {
                throw new BadRecord(
                        Reason.MALFORMED, "field " + BadRecord.show(sortedNames[i]) + " is named twice in one object");
            }
        }
        return new Fields(sortedNames, sortedValues, places);
    }

    public static Fields of(Map<String, Node> members) {
        return of(members.keySet().toArray(new String[0]), members.values().toArray(new Node[0]), 0, members.size());
    }

    /** Makes objects that all have these members in this order, and sorts the names only once. */
    public static Function<Node[], Fields> withNames(String[] names) {
        Fields blank = of(names, new Node[names.length], 0, names.length);
        return sent -> {
            Node[] values = new Node[sent.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = sent[blank.places[i]];
            }
            return new Fields(blank.names, values, blank.places);
        };
    }

    private static int[] byName(String[] names, int from, int size) {
        if (size > FEW) {
            return IntStream.range(0, size)
                    .boxed()
                    .sorted(Comparator.comparing(place -> names[from + place], Members.NAME_ORDER))
                    .mapToInt(Integer::intValue)
                    .toArray();
        }
        int[] places = new int[size];
        for (int place = 0; place < size; place++) {
            int i = place;
            while (i > 0 && follows(names[from + places[i - 1]], names[from + place])) {
                places[i] = places[i - 1];
                i--;
            }
            places[i] = place;
        }
        return places;
    }

    /** The first letters nearly always decide. */
    private static boolean follows(String left, String right) {
        int first = left.isEmpty() || right.isEmpty() ? 0 : left.codePointAt(0) - right.codePointAt(0);
        return first != 0 ? first > 0 : Members.NAME_ORDER.compare(left, right) > 0;
    }

    /** Names are shared between records, so their hashes are known and cheaper than their letters. */
    private static boolean isSame(String left, String right) {
        return left.hashCode() == right.hashCode() && left.equals(right);
    }

    public int size() {
        return names.length;
    }

    public String name(int index) {
        return names[index];
    }

    public Node value(int index) {
        return values[index];
    }

    /** The defaults that the object's schema gives its members. They never stand in for a value. */
    public Fields defaults() {
        return defaults == null ? EMPTY : defaults;
    }

    public Fields withDefaults(Fields ofSchema) {
        return new Fields(names, values, places, ofSchema);
    }

    /** The names in the order in which the record had them. */
    public List<String> namesAsSent() {
        String[] sent = new String[names.length];
        for (int i = 0; i < names.length; i++) {
            sent[places[i]] = names[i];
        }
        return List.of(sent);
    }

    @Nullable
    public Node get(String name) {
        int index = indexOf(name);
        return index < 0 ? null : values[index];
    }

    /** The member as text, if it is text, a number or a boolean. */
    @Nullable
    public String text(String name) {
        Leaf leaf = Node.scalar(get(name));
        return leaf == null ? null : leaf.text();
    }

    /** The elements of a member that lists ids or names. They are held at once, so they have the limit of fields. */
    public List<Node> list(String name) {
        List<Node> elements = new ArrayList<>();
        if (get(name) instanceof Items items) {
            items.forEach(element -> {
                if (elements.size() == Limits.FIELDS) {
                    throw Limits.passed("field " + BadRecord.show(name) + " lists more than 10,000 entries");
                }
                elements.add(element);
            });
        }
        return elements;
    }

    /** Finds a configured name: exactly or, failing that, the one that is {@link Names#alike}. Negative if absent. */
    public int match(String name) {
        int found = indexOf(name);
        if (found >= 0) {
            return found;
        }
        for (int i = 0; i < names.length; i++) {
            if (Names.alike(names[i], name)) {
                if (found >= 0) {
                    throw new BadRecord(
                            Reason.MALFORMED,
                            "the fields " + BadRecord.show(names[found]) + " and " + BadRecord.show(names[i])
                                    + " could both be " + BadRecord.show(name)
                                    + "; spell the one that is meant exactly in the job file");
                }
                found = i;
            }
        }
        return found;
    }

    /** The members whose names pass. */
    public Fields only(Predicate<String> keeps) {
        @Nullable Node[] kept = values();
        for (int i = 0; i < names.length; i++) {
            kept[i] = keeps.test(names[i]) ? values[i] : null;
        }
        return with(kept);
    }

    private int indexOf(String name) {
        if (names.length > FEW) {
            return Arrays.binarySearch(names, name, Members.NAME_ORDER);
        }
        for (int i = 0; i < names.length; i++) {
            if (isSame(names[i], name)) {
                return i;
            }
        }
        return -1;
    }

    /** A copy of the values by index, to be edited and handed to {@link #with}. */
    @Nullable
    public Node[] values() {
        return values.clone();
    }

    /** The same names with other values. Where one is null its member is left out, and the order as sent is lost. */
    public Fields with(@Nullable Node[] edited) {
        String[] keptNames = new String[names.length];
        Node[] keptValues = new Node[names.length];
        int size = 0;
        for (int i = 0; i < names.length; i++) {
            Node value = edited[i];
            if (value != null) {
                keptNames[size] = names[i];
                keptValues[size++] = value;
            }
        }
        return size == names.length
                ? new Fields(names, keptValues, places, defaults)
                : of(keptNames, keptValues, 0, size);
    }
}
