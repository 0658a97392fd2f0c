package dev.retcon.input.mapping;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;

/** A change, and the key that it is for. */
public record KeyedChange(Key key, Change change) {
    public LogPlace place() {
        return change.position().place();
    }
}
