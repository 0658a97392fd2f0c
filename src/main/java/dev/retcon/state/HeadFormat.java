package dev.retcon.state;

import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.Opening;
import java.util.Arrays;

/**
 * A key's head.
 *
 * <pre>
 * head  count flags, signed rules, count root, count last id, then by flag, then the tail as a page
 *         1  the time of the erasure
 *         4  the whole erasure
 *         2  signed from, origin          (the tail's opening)
 * </pre>
 */
final class HeadFormat {
    private static final int ERASURE = 1;
    private static final int OPENING = 2;
    private static final int WHOLE_ERASURE = 4;

    private final StateOutput out = new StateOutput();
    private final StateInput in = new StateInput();

    byte[] write(Head head) {
        out.begin();
        Erasure erasure = head.erasure();
        int erased = !head.isErased() ? 0 : erasure.saysOnlyTime() ? ERASURE : WHOLE_ERASURE;
        Opening opening = head.tailOpening();
        out.count(erased | (opening != null ? OPENING : 0));
        out.signed(head.rules());
        out.count(head.root());
        out.count(head.lastId());
        if (erased != 0) {
            ErasureFormat.write(out, erasure, erased == WHOLE_ERASURE);
        }
        if (opening != null) {
            out.signed(opening.from());
            ChangeFormat.writeOrigin(out, opening.origin());
        }
        PageFormat.write(out, head.tail());
        return Arrays.copyOf(out.buffer(), out.size());
    }

    Head read(byte[] bytes) {
        in.begin(bytes, 0);
        int flags = in.smallCount();
        int rules = (int) in.signed();
        long root = in.count();
        long lastId = in.count();
        Erasure erasure = (flags & (ERASURE | WHOLE_ERASURE)) == 0
                ? Erasure.NONE
                : ErasureFormat.read(in, (flags & WHOLE_ERASURE) != 0);
        Opening opening = (flags & OPENING) != 0 ? new Opening(in.signed(), ChangeFormat.readOrigin(in)) : null;
        return new Head(rules, erasure, root, lastId, PageFormat.read(in), opening);
    }
}
