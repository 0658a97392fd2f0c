package dev.retcon.input.value;

import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.text.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An object. Its members are indexed in the order of their names, so the order they came in cannot matter. */
public final class Fields implements Node {
    public static final Fields EMPTY = new Fields(new String[0], new Node[0], new int[0]);

    /** Up to this size, a plain loop beats a binary search. */
    private static final int FEW = 24;

    private final String[] names;
    private final Node[] values;
    /** For each member, its place in the record. */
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
        }
        return new Fields(sortedNames, sortedValues, places);
    }

    public static Fields of(Map<String, Node> members) {
        String[] names = new String[members.size()];
        Node[] values = new Node[names.length];
        int size = 0;
        for (Map.Entry<String, Node> member : members.entrySet()) {
            names[size] = member.getKey();
            values[size++] = member.getValue();
        }
        return of(names, values, 0, size);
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

    /**
     * Returns the places of the names in sorted order. It is a binary insertion sort that tries the end first, because
     * names mostly are few, or nearly in order already.
     */
    private static int[] byName(String[] names, int from, int size) {
        int[] places = new int[size];
        for (int place = 0; place < size; place++) {
            String name = names[from + place];
            int low = 0;
            int high = place;
            for (int probe = place - 1; low < high; probe = (low + high) >>> 1) {
                int order = Members.NAME_ORDER.compare(name, names[from + places[probe]]);
                if (order == 0) {
                    throw new BadRecord(
                            Reason.MALFORMED, "field " + BadRecord.show(name) + " is named twice in one object");
                } else if (order < 0) {
                    high = probe;
                } else {
                    low = probe + 1;
                }
            }
            System.arraycopy(places, low, places, low + 1, place - low);
            places[low] = place;
        }
        return places;
    }

    /**
     * Records share their name strings, which cache their hashes. So most unequal names are told apart without being
     * read.
     */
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
