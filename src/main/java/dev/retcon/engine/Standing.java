package dev.retcon.engine;

import java.util.HashSet;
import java.util.Set;

/**
 * How far one table is with the orders. This is all that a checkpoint keeps of them, since the orders topic has the rest.
 * The names of its components are stored.
 *
 * @param offset of the last order that the table has taken, or -1 if it has taken none
 * @param order the id of that order, which shows whether the offset still means the same
 * @param tasks those that have yet to reach all of its keys
 */
public record Standing(long offset, String order, Set<Task> tasks) {
    /** Of a table that has state, but has not been kept up with the orders: an earlier release or a rebuild wrote it. */
    public static final Standing UNKNOWN = new Standing(-1, "", Set.of(Task.ERASURES));

    /** What holds for the keys of two subtasks together. */
    public Standing and(Standing other) {
        Set<Task> all = new HashSet<>(tasks);
        all.addAll(other.tasks);
        Standing behind = offset <= other.offset ? this : other;
        return new Standing(behind.offset, behind.order, all);
    }
}
