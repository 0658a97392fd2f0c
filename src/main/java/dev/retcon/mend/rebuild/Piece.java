package dev.retcon.mend.rebuild;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.job.ChangePacker;
import dev.retcon.state.Documents;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * What passes between the steps of a rebuild. Public only because Flink serializes it by reflection.
 *
 * @param stateKey empty where it is of no one key
 * @param log the place of its table and topic among the {@link Scope}'s logs; -1 if it is in none
 * @param offset for a piece that has no record, its rank among those of its key
 * @param bytes changes as {@link ChangePacker} packs them, unless the role says otherwise
 */
public record Piece(
        Role role, String stateKey, int log, int partition, long offset, int element, long arrival, byte[] bytes) {
    static final TypeInformation<Piece> TYPE = TypeInformation.of(Piece.class);
    static final Piece NOTHING = of(Role.NOTHING, "", 0, new byte[0]);

    /** The rank of an erase, which must be known before the changes that it covers. */
    static final long FIRST = -1;

    /** The element of a {@link Role#RECORD} that gives nothing because its schema is not to be had. */
    static final int NO_SCHEMA = -1;

    /** The first four meet in the join, where a record's pieces come in this order. */
    public enum Role {
        /** Holds the hash of a value in the rejected topic, or nothing if that was left out. */
        OLD_REJECTION,
        /** Holds the record for the rejected topic. */
        REJECTION,
        /** All the changes that a record now gives. */
        RECORD,
        /** A change from the old state. */
        STORED,
        /** A stored change whose record cannot be read again. */
        KEPT,
        /** A change that a record now gives. */
        READ,
        /** The same, where nothing shows what became of the record when the job read it. */
        UNTRACED,
        /** Changes that go into the new state as they are. */
        CARRIED,
        /** An erase that the orders topic has for just this key. */
        ORDERED,
        /** What the calendar of a table that stays has at one time, which stands in the place of the arrival. */
        CALENDAR,
        /** Holds the order for keys that were merged into an erased one. */
        MERGED,
        /** Holds the order for an erase that no record or order gives any more. */
        UNRECORDED,
        /** Holds the handles of one subtask's new state, whose index stands in the place of the offset. */
        SAVED,
        NOTHING
    }

    static Piece of(Role role, String stateKey, long rank, byte[] bytes) {
        return new Piece(role, stateKey, -1, 0, rank, 0, 0, bytes);
    }

    static Piece of(Role role, TableKey key, int log, Change change, ChangePacker packer) {
        ChangePacker.Pack pack = new ChangePacker.Pack();
        packer.add(pack, key.key(), change);
        LogPlace at = change.position().place();
        return new Piece(
                role, key.text(), log, at.partition(), at.offset(), at.element(), at.arrival(), pack.toBytes());
    }

    /** A record or an order for {@link Findings}. */
    static Piece finding(Role role, Object document) {
        return of(role, "", 0, Documents.write(document));
    }

    Piece first() {
        return of(role, stateKey, FIRST, bytes);
    }

    /** Whether it is as the new state takes it. */
    boolean isSettled() {
        return role == Role.CARRIED || role == Role.ORDERED || role == Role.CALENDAR;
    }

    boolean isForJoin() {
        return role.compareTo(Role.STORED) <= 0;
    }

    /** The same for a few thousand neighbouring records. It is a number, since those sort fastest. */
    long block() {
        return (long) log << 44 | (long) partition << 20 | (offset >> 12 & 0xFFFFF);
    }

    @SuppressWarnings("EnumOrdinal") // The roles are declared in this order for just this.
    long rankInBlock() {
        return 4 * offset + role.ordinal();
    }
}
