package dev.retcon.mend.rebuild.steps;

import dev.retcon.job.ChangePacker;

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

    /** With the places of its changes on the broker that the job has left. */
    public Seed leftBehind(ChangePacker packer) {
        if (kind == Kind.PRUNED) {
            return this;
        }
        ChangePacker.Pack pack = new ChangePacker.Pack();
        packer.unpack(bytes)
                .forEach((key, changes) -> changes.forEach(change -> packer.add(pack, key, change.leftBehind())));
        return new Seed(kind, tableKey, rank, due, pack.toBytes());
    }
}
