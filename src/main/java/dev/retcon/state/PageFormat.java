package dev.retcon.state;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Imported;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.timeline.Page;
import dev.retcon.engine.timeline.rows.Fold;
import dev.retcon.engine.timeline.rows.SourceRow;
import dev.retcon.engine.timeline.rows.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A page.
 *
 * <pre>
 * page   step latest, step settled, count, then that many changes, each relative to the one before
 * step   count 0 (none) | the first source, with signed time and origin after its count, then any further sources
 * source count 1 (gone) or 2 (present) plus flags, row, then by flag:
 *         4  the moment at which its imported row started
 *        16  in place of that: count, then that many times moment, imported
 *        32  ending
 *         8  nothing more: another source follows
 * row    count, then that many times: name, value
 * value  count 0, row | count 1 (as this source has it in the latest step) | count 2 + n, n bytes of JSON
 * </pre>
 */
final class PageFormat {
    private static final int NONE = 0;
    private static final int GONE = 1;
    private static final int PRESENT = 2;
    private static final int IMPORTED = 4;
    private static final int FOLLOWED = 8;
    private static final int IMPORTED_IN_FULL = 16;

    private static final int ENDING = 32;

    private static final int OBJECT = 0;
    private static final int SAME = 1;
    private static final int LITERAL = 2;

    private PageFormat() {}

    static void write(StateOutput out, Page page) {
        Step latest = page.start().latest();
        writeStep(out, latest, Step.NONE);
        writeStep(out, page.start().settled(), latest);
        writeChanges(out, page.changes());
    }

    static Page read(StateInput in) {
        return new Page(readStart(in), readChanges(in));
    }

    static Fold readStart(StateInput in) {
        Step latest = readStep(in, Step.NONE);
        return new Fold(readStep(in, latest), latest);
    }

    /** Writes a list of changes. It ends a page, and is the whole of an entry in the calendar. */
    static void writeChanges(StateOutput out, List<Change> changes) {
        out.count(changes.size());
        writeChangesFrom(out, changes, 0);
    }

    static void writeChangesFrom(StateOutput out, List<Change> changes, int first) {
        for (int i = first; i < changes.size(); i++) {
            ChangeFormat.write(out, changes.get(i), changes.subList(0, i));
        }
    }

    static List<Change> readChanges(StateInput in) {
        return readChanges(in, in.smallCount());
    }

    static List<Change> readChanges(StateInput in, int count) {
        List<Change> changes = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            changes.add(ChangeFormat.read(in, changes));
        }
        return changes;
    }

    private static void writeStep(StateOutput out, Step step, Step known) {
        if (step.rows().isEmpty()) {
            out.count(NONE);
        }
        for (int i = 0; i < step.rows().size(); i++) {
            SourceRow source = step.of(i);
            List<Imported> imported = source.imported();
            boolean inFull = imported.size() > 1 || (imported.size() == 1 && !ChangeFormat.isBare(imported.get(0)));
            out.count((source.present() ? PRESENT : GONE)
                    | (imported.isEmpty() ? 0 : inFull ? IMPORTED_IN_FULL : IMPORTED)
                    | (source.ending() == null ? 0 : ENDING)
                    | (i + 1 < step.rows().size() ? FOLLOWED : 0));
            if (i == 0) {
                out.signed(step.time());
                ChangeFormat.writeOrigin(out, step.origin());
            }
            writeRow(out, source.row(), known.of(i).row());
            if (inFull) {
                out.count(imported.size());
            }
            imported.forEach(row -> ChangeFormat.writeImported(out, row, inFull));
            if (source.ending() != null) {
                ChangeFormat.writeEnding(out, source.ending());
            }
        }
    }

    private static Step readStep(StateInput in, Step known) {
        int standing = in.smallCount();
        if (standing == NONE) {
            return Step.NONE;
        }
        long time = in.signed();
        Origin origin = ChangeFormat.readOrigin(in);
        List<SourceRow> rows = new ArrayList<>(1);
        while (standing != NONE) {
            rows.add(new SourceRow(
                    (standing & PRESENT) != 0,
                    readRow(in, known.of(rows.size()).row()),
                    readImported(in, standing),
                    (standing & ENDING) == 0 ? null : ChangeFormat.readEnding(in)));
            standing = (standing & FOLLOWED) != 0 ? in.smallCount() : NONE;
        }
        return new Step(time, origin, rows);
    }

    private static List<Imported> readImported(StateInput in, int flags) {
        if ((flags & IMPORTED_IN_FULL) == 0) {
            return (flags & IMPORTED) == 0 ? List.of() : List.of(ChangeFormat.readImported(in, false));
        }
        Imported[] rows = new Imported[in.smallCount()];
        Arrays.setAll(rows, i -> ChangeFormat.readImported(in, true));
        return List.of(rows);
    }

    static void writeRow(StateOutput out, Row row, Row known) {
        out.count(row.size());
        for (int i = 0; i < row.size(); i++) {
            out.name(row.name(i));
            Value value = row.value(i);
            if (value.equals(known.get(row.name(i), i))) {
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

    static Row readRow(StateInput in, Row known) {
        String[] names = new String[in.smallCount()];
        Value[] values = new Value[names.length];
        for (int i = 0; i < names.length; i++) {
            names[i] = in.name();
            int tag = in.smallCount();
            values[i] = switch (tag) {
                case OBJECT -> readRow(in, Row.EMPTY);
                case SAME -> Objects.requireNonNull(known.get(names[i], i));
                default -> Literal.ofJson(in.raw(tag - LITERAL));
            };
        }
        return new Row(names, values);
    }
}
