package dev.retcon.mend.rebuild.steps;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.job.ChangePacker;
import java.util.List;

/**
 * Changes on their way to a key. {@link KeyCheck} needs those of one key together, in the order of their rank.
 *
 * @param tableKey as {@link TableKey#text}
 * @param rank the offset of a change's record, or the number of a page
 * @param due the time of a {@link Kind#CALENDAR} entry; otherwise 0
 * @param changes as {@link ChangePacker} packs them
 */
public record KeyPart(Kind kind, String tableKey, long rank, long due, byte[] changes) {
    /** The rank of an erase, which must be known before the changes that it covers. */
    static final long FIRST = -1;

    static final long LAST = Long.MAX_VALUE / 2;

    /** Where the changes come from. */
    public enum Kind {
        /** A change that a record gives now. */
        READ,
        /** The same, where nothing shows what became of the record when the job read it. */
        UNTRACED,
        /** A stored change whose record cannot be read again. */
        KEPT,
        /** An erase that the orders topic has for just this key. */
        ORDERED_ERASE,
        /** An erase from the old state, or one for another spelling of this key. */
        CARRIED_ERASE,
        /** A page of a table that is not rebuilt. */
        PAGE,
        /** An entry in the calendar of a table that is not rebuilt. */
        CALENDAR,
        /** What prunes have done to a key, as a document in the place of the changes. */
        PRUNED
    }

    static KeyPart of(Kind kind, TableKey key, long rank, Change change, ChangePacker packer) {
        return new KeyPart(kind, key.text(), rank, 0, pack(key.key(), List.of(change), packer));
    }

    static byte[] pack(Key key, List<Change> changes, ChangePacker packer) {
        ChangePacker.Pack pack = new ChangePacker.Pack();
        for (Change change : changes) {
            packer.add(pack, key, change);
        }
        return pack.toBytes();
    }
}
