package dev.retcon.input;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.ends.CloseRecord;

/** Receives what a record holds for one table. A record that is an array can cause any number of each call. */
public interface Decoded {
    void change(Key key, Change change);

    /** The next message of the record starts. Under {@code row}, one message can hold many elements. */
    default void message(int firstElement) {}

    /** The message that has just started lists its elements in this member, as a journal of HubSpot does. */
    default void batch(String member) {}

    /** A truncate, or the end of an extract. Whoever only looks at single changes can pass over it. */
    default void closeRecord(CloseRecord closeRecord) {
        skipped();
    }

    void rejected(Rejection rejection);

    /** An event that is sound but not meant for this table. */
    void skipped();
}
