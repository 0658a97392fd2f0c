package dev.retcon.sync;

/** Takes what one table is to get in a round. Of several entries for one row, the last counts. */
public interface Stage extends AutoCloseable {
    /** What an entry does. The last three serve an audit table, and concern only the rows that it had before the round. */
    enum Effect {
        /** Writes the row. */
        PUT,
        /** Removes the row with this identity. */
        REMOVE,
        /** Gives this {@code known_to} to the row of this version that has none. */
        END,
        /** Gives this {@code known_to} to every row that has none. */
        END_ALL,
        /** Removes what a {@code Forgetting} of this key covers, with its time in {@code known_to} and its limit in {@code valid_from}. */
        FORGET
    }

    void add(Effect effect, StagedRow row);

    /** Ends the input. */
    @Override
    void close();
}
