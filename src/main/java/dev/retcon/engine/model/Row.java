package dev.retcon.engine.model;

/** The columns of a key that have a value, without the key's own; or the members of an object in one of them. */
public final class Row extends Members<Value> implements Value {
    public static final Row EMPTY = new Row(new String[0], new Value[0]);

    /** The most that a row may have, counting members at every level. It bounds what one change can cost. */
    public static final int MAX_FIELDS = 10_000;

    /** A reserved name, so no record can bring it. */
    private static final String OVERFULL_MARK = "_too_large";

    /** Stands for a row that has had too many fields. Partial changes leave it so, as what they add to is unknown. */
    public static final Row OVERFULL = new Row(new String[] {OVERFULL_MARK}, new Value[] {Literal.ofJson("true")});

    /** Takes over both arrays. The names must be distinct and in {@link #NAME_ORDER}. */
    public Row(String[] names, Value[] values) {
        super(names, values);
    }

    /** The same columns with other values. Takes over the array. */
    public Row with(Value[] values) {
        return new Row(names, values);
    }

    public boolean isOverfull() {
        return get(OVERFULL_MARK) != null;
    }

    /** As {@link #MAX_FIELDS} counts them. */
    public int fields() {
        int fields = size();
        for (int i = 0; i < size(); i++) {
            fields += value(i) instanceof Row object ? object.fields() : 0;
        }
        return fields;
    }
}
