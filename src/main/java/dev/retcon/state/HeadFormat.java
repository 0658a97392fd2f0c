package dev.retcon.state;

import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Opening;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.engine.timeline.prune.Pruned;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key's head.
 *
 * <pre>
 * head  count flags, signed rules, count root, count last id, then by flag, then the tail as a page
 *         1  the time of the erasure
 *         4  the whole erasure
 *         2  opening                      (the tail's)
 *         8  count edition
 *        16  signed time, signed arrived by   (the horizon)
 *        32  signed through               (the time of the last compacted change)
 *        64  opening                      (the pinned one)
 *       128  nothing more: the openings are long
 * opening  signed from, origin, then if it is long: count 0 | count 1 + n, n times name; and the first row
 * </pre>
 */
public final class HeadFormat {
    private static final int ERASURE = 1;
    private static final int OPENING = 2;
    private static final int WHOLE_ERASURE = 4;
    private static final int EDITION = 8;
    private static final int HORIZON = 16;
    private static final int COMPACTED = 32;
    private static final int PIN = 64;
    private static final int LONG_OPENINGS = 128;

    private final StateOutput out = new StateOutput();
    private final StateInput in = new StateInput();
    private @Nullable ReadTail lastRead;

    public byte[] write(Head head) {
        out.begin();
        Erasure erasure = head.erasure();
        int erased = !head.isErased() ? 0 : erasure.saysOnlyTime() ? ERASURE : WHOLE_ERASURE;
        Opening opening = head.tailOpening();
        Pruned pruned = head.pruned();
        int flags = erased
                | (opening != null ? OPENING : 0)
                | (head.edition() != 0 ? EDITION : 0)
                | (pruned.horizon().equals(Horizon.NONE) ? 0 : HORIZON)
                | (pruned.through() == Pruned.NONE.through() ? 0 : COMPACTED)
                | (pruned.pin() != null ? PIN : 0)
                | (isLong(opening) || isLong(pruned.pin()) ? LONG_OPENINGS : 0);
        out.count(flags);
        out.signed(head.rules());
        out.count(head.root());
        out.count(head.lastId());
        if (erased != 0) {
            ErasureFormat.write(out, erasure, erased == WHOLE_ERASURE);
        }
        writeIfAny(opening, flags);
        if ((flags & EDITION) != 0) {
            out.count(head.edition());
        }
        if ((flags & HORIZON) != 0) {
            out.signed(pruned.horizon().time());
            out.signed(pruned.horizon().arrivedBy());
        }
        if ((flags & COMPACTED) != 0) {
            out.signed(pruned.through());
        }
        writeIfAny(pruned.pin(), flags);
        if (lastRead != null && !out.hasNames() && lastRead.isStartOf(head.tail())) {
            lastRead.write(out, head.tail());
        } else {
            PageFormat.write(out, head.tail());
        }
        return out.toBytes();
    }

    public Head read(byte[] bytes) {
        in.begin(bytes, 0);
        int flags = in.smallCount();
        int rules = (int) in.signed();
        long root = in.count();
        long lastId = in.count();
        Erasure erasure = (flags & (ERASURE | WHOLE_ERASURE)) == 0
                ? Erasure.NONE
                : ErasureFormat.read(in, (flags & WHOLE_ERASURE) != 0);
        Opening opening = (flags & OPENING) != 0 ? readOpening(flags) : null;
        int edition = (flags & EDITION) != 0 ? in.smallCount() : 0;
        Pruned pruned = (flags & HORIZON) == 0
                ? Pruned.NONE
                : new Pruned(
                        new Horizon(in.signed(), in.signed()),
                        (flags & COMPACTED) != 0 ? in.signed() : Pruned.NONE.through(),
                        (flags & PIN) != 0 ? readOpening(flags) : null);
        boolean namesAhead = !in.names().isEmpty();
        ReadTail tail = ReadTail.read(in, bytes);
        lastRead = namesAhead ? null : tail;
        return new Head(rules, edition, erasure, pruned, root, lastId, tail.page(), opening);
    }

    private static boolean isLong(@Nullable Opening opening) {
        return opening != null && (opening.changed() != null || opening.first().size() > 0);
    }

    private void writeIfAny(@Nullable Opening opening, int flags) {
        if (opening == null) {
            return;
        }
        out.signed(opening.from());
        ChangeFormat.writeOrigin(out, opening.origin());
        if ((flags & LONG_OPENINGS) != 0) {
            List<String> changed = opening.changed();
            out.count(changed == null ? 0 : 1 + changed.size());
            Objects.requireNonNullElse(changed, List.<String>of()).forEach(out::name);
            PageFormat.writeRow(out, opening.first(), Row.EMPTY);
        }
    }

    private Opening readOpening(int flags) {
        long from = in.signed();
        Origin origin = ChangeFormat.readOrigin(in);
        if ((flags & LONG_OPENINGS) == 0) {
            return new Opening(from, origin);
        }
        int names = in.smallCount() - 1;
        List<String> changed =
                names < 0 ? null : Stream.generate(in::name).limit(names).toList();
        return new Opening(from, origin, changed, PageFormat.readRow(in, Row.EMPTY));
    }
}
