package dev.retcon.engine.model;

/** What a change does to one field. A {@link Literal} replaces it, and a {@link Patch} merges into it. */
public sealed interface Edit permits Literal, Patch, Edit.Clear, Edit.Keep, Edit.TextDiff {
    Edit CLEAR = new Clear();
    Edit KEEP = new Keep();

    /** Takes the field's value away. */
    record Clear() implements Edit {}

    /** Leaves a column as it was even in a full row, for a source that could not send its value. */
    record Keep() implements Edit {}

    /**
     * Changes a long text by a unified diff whose {@code +++} line holds the SHA-256 of the result. The field is absent
     * while the text before it is not the one that the diff was made from.
     */
    record TextDiff(String diff) implements Edit {}
}
