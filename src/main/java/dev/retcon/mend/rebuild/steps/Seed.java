package dev.retcon.mend.rebuild.steps;

/**
 * What goes into the new state as it is. {@link Seeder} needs the seeds of one key in the order of their rank.
 *
 * @param tableKey as {@link TableKey#text}
 * @param due the time of a {@link Kind#CALENDAR} entry; otherwise 0
 * @param bytes changes as {@link ChangePacker} packs them, or for {@link Kind#PRUNED} a document
 */
public record Seed(Kind kind, String tableKey, long rank, long due, byte[] bytes) {
    /** Where it goes. */
    public enum Kind {
        TIMELINE,
        CALENDAR,
        PRUNED
    }
}
