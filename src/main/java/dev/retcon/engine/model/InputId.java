package dev.retcon.engine.model;

import java.io.Serializable;

/**
 * Tells one input of a table from the others.
 *
 * @param ordinal how many earlier inputs of the table read the same topic; nearly always 0
 */
public record InputId(String topic, int ordinal) implements Serializable {
    private static final String NUMBER = " #";

    /** The reverse of {@link #toString}. */
    public static InputId parse(String text) {
        String[] parts = text.split(NUMBER, 2);
        return new InputId(parts[0], parts.length == 1 ? 0 : Integer.parseInt(parts[1]) - 1);
    }

    /** Its part of an operator's uid, and of a key in the commits topic. */
    public String path(String table) {
        return table + "/" + topic + "/" + ordinal;
    }

    /** As messages name it, and as the state records it. */
    @Override
    public String toString() {
        return ordinal == 0 ? topic : topic + NUMBER + (ordinal + 1);
    }
}
