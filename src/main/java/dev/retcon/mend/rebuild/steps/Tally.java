package dev.retcon.mend.rebuild.steps;

import java.util.Map;

/** What a rebuild counts for each table. */
public enum Tally {
    STORED_KEYS,
    RECORDS,
    KEYS,
    KEPT,
    /** Values of kept changes whose column is gone. */
    DROPPED,
    /** Messages that give a key for which they were stored. */
    SAME_KEY,
    /** Messages that give only other keys than those for which they were stored. */
    OTHER_KEY,
    /** Untraced changes that no order or erase covers. */
    RETURNING,
    ERASED_KEYS,
    /** Records that the job had taken in, and that cannot be decoded any more. */
    LOST_SCHEMAS,
    OLD_REJECTIONS,
    NEW_REJECTIONS;

    /** Keeps sums by name, which {@link Counts} reads. */
    @FunctionalInterface
    public interface Counter {
        void add(String name, long count);

        default void add(Tally tally, String table, long count) {
            add(tally.nameFor(table), count);
        }
    }

    long in(Map<String, ?> sums, String table) {
        return sums.get(nameFor(table)) instanceof Long count ? count : 0;
    }

    private String nameFor(String table) {
        return table + " " + this;
    }
}
