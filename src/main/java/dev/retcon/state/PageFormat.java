package dev.retcon.state;

import dev.retcon.model.Change;
import dev.retcon.model.Literal;
import dev.retcon.model.Origin;
import dev.retcon.model.Position;
import dev.retcon.model.Row;
import dev.retcon.model.Value;
import dev.retcon.timeline.Fold;
import dev.retcon.timeline.Page;
import dev.retcon.timeline.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A page.
 *
 * <pre>
 * page   step latest, step settled, count, then that many changes, each told against the one before
 * step   count 0 (none) | count 1 (gone) or 2 (present), signed time, origin, row
 *        | count 5 (gone) or 6 (present), the same, then the moment at which its imported row started
 * row    count, then that many times: name, value
 * value  count 0, row | count 1 (as in the latest step) | count 2 + n, n bytes of JSON
 * </pre>
 */
final class PageFormat {
    private static final int NONE = 0;
    private static final int GONE = 1;
    private static final int PRESENT = 2;
    private static final int IMPORTED = 4;

    private static final int OBJECT = 0;
    private static final int SAME = 1;
    private static final int LITERAL = 2;

    private PageFormat() {}

    static void write(StateOutput out, Page page) {
        Step latest = page.start().latest();
        writeStep(out, latest, Row.EMPTY);
        writeStep(out, page.start().settled(), latest.row());
        out.count(page.changes().size());
        Position before = PositionFormat.ZERO;
        for (Change change : page.changes()) {
            ChangeFormat.write(out, change, before);
            before = change.position();
        }
    }

    static Page read(StateInput in) {
        Step latest = readStep(in, Row.EMPTY);
        Step settled = readStep(in, latest.row());
        int count = in.smallCount();
        List<Change> changes = new ArrayList<>(count);
        Position before = PositionFormat.ZERO;
        for (int i = 0; i < count; i++) {
            Change change = ChangeFormat.read(in, before);
            changes.add(change);
            before = change.position();
        }
        return new Page(new Fold(settled, latest), changes);
    }

    private static void writeStep(StateOutput out, Step step, Row known) {
        if (step.equals(Step.NONE)) {
            out.count(NONE);
            return;
        }
        out.count((step.present() ? PRESENT : GONE) | (step.imported() == null ? 0 : IMPORTED));
        out.signed(step.time());
        ChangeFormat.writeOrigin(out, step.origin());
        writeRow(out, step.row(), known);
        ChangeFormat.writeIfAny(out, step.imported());
    }

    private static Step readStep(StateInput in, Row known) {
        int standing = in.smallCount();
        if (standing == NONE) {
            return Step.NONE;
        }
        long time = in.signed();
        Origin origin = ChangeFormat.readOrigin(in);
        return new Step(
                time,
                origin,
                (standing & PRESENT) != 0,
                readRow(in, known),
                ChangeFormat.readMomentIf(in, (standing & IMPORTED) != 0));
    }

    private static void writeRow(StateOutput out, Row row, Row known) {
        out.count(row.size());
        for (int i = 0; i < row.size(); i++) {
            out.name(row.name(i));
            Value value = row.value(i);
            if (value.equals(known.get(row.name(i)))) {
                out.count(SAME);
            } else if (value instanceof Literal literal) {
                out.count((long) LITERAL + literal.json().length);
                out.raw(literal.json());
            } else {
                out.count(OBJECT);
                writeRow(out, (Row) value, Row.EMPTY);
            }
        }
    }

    private static Row readRow(StateInput in, Row known) {
        String[] names = new String[in.smallCount()];
        Value[] values = new Value[names.length];
        for (int i = 0; i < names.length; i++) {
            names[i] = in.name();
            int tag = in.smallCount();
            values[i] = switch (tag) {
                case OBJECT -> readRow(in, Row.EMPTY);
                case SAME -> Objects.requireNonNull(known.get(names[i]));
                default -> Literal.ofJson(in.raw(tag - LITERAL));
            };
        }
        return new Row(names, values);
    }
}
