package dev.retcon.model;

/** The columns of a key that have a value, without the key's own; or the members of an object in one of them. */
public final class Row extends Members<Value> implements Value {
    public static final Row EMPTY = new Row(new String[0], new Value[0]);

    /** Takes over both arrays. The names must be distinct and in {@link #NAME_ORDER}. */
    public Row(String[] names, Value[] values) {
        super(names, values);
    }

    /** The same columns with other values. Takes over the array. */
    public Row with(Value[] values) {
        return new Row(names, values);
    }
}
