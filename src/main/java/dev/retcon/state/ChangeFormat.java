package dev.retcon.state;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Change.Kind;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Ending;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Imported;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change.
 *
 * <pre>
 * change    count kind (partial, full, delete, restore, erase, merge, end, spared) plus flags, position, origin,
 *           patch, then by flag:
 *              8  moment   (the start of the imported row)
 *            256  imported (the rest of what is known of that row)
 *             16  moment   (where it was moved from)
 *             32  nothing more: in place of its patch is a count, of how many changes back the same patch lies
 *             64  nothing more: an extract restates the row
 *            512  the whole erasure, as {@link ErasureFormat} has it, ahead of where it was moved from
 *           1024  ending, ahead of where it was moved from
 *            128  nothing more: the full row is one of some columns
 * imported  count, then that many ordinals, then count 0 | count 1, signed last seen
 * ending    count why (merged, deleted, filtered, ended, missing, changed), then for a merge: text survivor
 * moment    signed time, signed nanos
 * origin    count 0 (none) | count 1, text source, signed loaded-at
 * patch     count, then that many times: name, edit
 * edit      count 0, patch | count 1 (clear) | count 2 (keep) | count 3, text diff | count 8 + n, n bytes of JSON
 * </pre>
 *
 * The edits 4 to 7 are free for what later formats need.
 */
public final class ChangeFormat {
    private static final List<Kind> KINDS =
            List.of(Kind.PARTIAL, Kind.FULL, Kind.DELETE, Kind.RESTORE, Kind.ERASE, Kind.MERGE, Kind.END, Kind.SPARED);

    private static final List<Ending.Why> ENDINGS = List.of(
            Ending.Why.MERGED,
            Ending.Why.DELETED,
            Ending.Why.FILTERED,
            Ending.Why.ENDED,
            Ending.Why.MISSING,
            Ending.Why.CHANGED);
    private static final int IMPORTED = 8;
    private static final int MOVED = 16;
    private static final int REPEATED = 32;
    private static final int RESTATED = 64;
    private static final int ERASURE = 512;
    private static final int ENDING = 1024;
    private static final int OF_COLUMNS = 128;
    private static final int IMPORTED_IN_FULL = 256;

    /** An extract repeats its rows, with the changes of a few other inputs between them. */
    private static final int FURTHEST_REPEAT = 4;

    private static final int PATCH = 0;
    private static final int CLEAR = 1;
    private static final int KEEP = 2;
    private static final int TEXT_DIFF = 3;
    private static final int LITERAL = 8;

    private ChangeFormat() {}

    /** @param earlier the changes that the same value holds ahead of it */
    public static void write(StateOutput out, Change change, List<Change> earlier) {
        Imported imported = change.imported();
        boolean inFull = imported != null && !isBare(imported);
        Moment movedFrom = change.movedFrom();
        int repeat = repeat(change.patch(), earlier);
        out.count((change.kind() == Kind.COLUMNS ? KINDS.indexOf(Kind.FULL) | OF_COLUMNS : KINDS.indexOf(change.kind()))
                | (inFull ? IMPORTED_IN_FULL : 0)
                | (change.detail() == Change.Restated.ROW ? RESTATED : 0)
                | (change.detail() instanceof Erasure ? ERASURE : 0)
                | (change.detail() instanceof Ending ? ENDING : 0)
                | (imported == null ? 0 : IMPORTED)
                | (movedFrom == null ? 0 : MOVED)
                | (repeat == 0 ? 0 : REPEATED));
        PositionFormat.write(out, change.position(), before(earlier));
        writeOrigin(out, change.origin());
        if (repeat == 0) {
            writePatch(out, change.patch());
        } else {
            out.count(repeat);
        }
        if (imported != null) {
            writeImported(out, imported, inFull);
        } else if (change.detail() instanceof Erasure erasure) {
            ErasureFormat.write(out, erasure, true);
        } else if (change.detail() instanceof Ending ending) {
            writeEnding(out, ending);
        }
        writeIfAny(out, movedFrom);
    }

    public static Change read(StateInput in, List<Change> earlier) {
        int flags = in.smallCount();
        Position position = PositionFormat.read(in, before(earlier));
        Origin origin = readOrigin(in);
        return new Change(
                position,
                (flags & OF_COLUMNS) != 0 ? Kind.COLUMNS : KINDS.get(flags % IMPORTED),
                (flags & REPEATED) == 0
                        ? readPatch(in)
                        : earlier.get(earlier.size() - in.smallCount()).patch(),
                origin,
                readDetail(in, flags),
                readMomentIf(in, (flags & MOVED) != 0));
    }

    private static Change.@Nullable Detail readDetail(StateInput in, int flags) {
        if ((flags & IMPORTED) != 0) {
            return readImported(in, (flags & IMPORTED_IN_FULL) != 0);
        }
        if ((flags & ERASURE) != 0) {
            return ErasureFormat.read(in, true);
        }
        if ((flags & ENDING) != 0) {
            return readEnding(in);
        }
        return (flags & RESTATED) != 0 ? Change.Restated.ROW : null;
    }

    private static Position before(List<Change> earlier) {
        return earlier.isEmpty()
                ? PositionFormat.ZERO
                : earlier.get(earlier.size() - 1).position();
    }

    /** How many changes back the same patch lies; 0 if it does not. */
    private static int repeat(Patch patch, List<Change> earlier) {
        for (int back = 1; patch.size() > 1 && back <= Math.min(FURTHEST_REPEAT, earlier.size()); back++) {
            if (earlier.get(earlier.size() - back).patch().equals(patch)) {
                return back;
            }
        }
        return 0;
    }

    /** Whether the start is all that is known of the imported row, as it was in formats 1 and 2. */
    static boolean isBare(Imported imported) {
        return imported.sequence().isEmpty() && imported.lastSeen() == null;
    }

    static void writeImported(StateOutput out, Imported imported, boolean inFull) {
        writeIfAny(out, imported.start());
        if (inFull) {
            PositionFormat.writeSequence(out, imported.sequence());
            Long lastSeen = imported.lastSeen();
            out.count(lastSeen == null ? 0 : 1);
            if (lastSeen != null) {
                out.signed(lastSeen);
            }
        }
    }

    static Imported readImported(StateInput in, boolean inFull) {
        Moment start = new Moment(in.signed(), in.signed());
        return inFull
                ? new Imported(start, PositionFormat.readSequence(in), in.count() == 0 ? null : in.signed())
                : new Imported(start, List.of(), null);
    }

    static void writeEnding(StateOutput out, Ending ending) {
        out.count(ENDINGS.indexOf(ending.why()));
        if (ending.mergedInto() != null) {
            out.text(ending.mergedInto());
        }
    }

    static Ending readEnding(StateInput in) {
        Ending.Why why = ENDINGS.get(in.smallCount());
        return new Ending(why, why == Ending.Why.MERGED ? in.text() : null);
    }

    private static void writeIfAny(StateOutput out, @Nullable Moment moment) {
        if (moment != null) {
            out.signed(moment.time());
            out.signed(moment.nanos());
        }
    }

    private static @Nullable Moment readMomentIf(StateInput in, boolean written) {
        return written ? new Moment(in.signed(), in.signed()) : null;
    }

    static void writeOrigin(StateOutput out, @Nullable Origin origin) {
        out.count(origin == null ? 0 : 1);
        if (origin != null) {
            out.text(origin.source());
            out.signed(origin.loadedAt());
        }
    }

    static @Nullable Origin readOrigin(StateInput in) {
        return in.count() == 0 ? null : new Origin(in.text(), in.signed());
    }

    private static void writePatch(StateOutput out, Patch patch) {
        out.count(patch.size());
        for (int i = 0; i < patch.size(); i++) {
            out.name(patch.name(i));
            writeEdit(out, patch.value(i));
        }
    }

    private static void writeEdit(StateOutput out, Edit edit) {
        if (edit instanceof Literal literal) {
            out.count((long) LITERAL + literal.json().length);
            out.raw(literal.json());
        } else if (edit instanceof Patch patch) {
            out.count(PATCH);
            writePatch(out, patch);
        } else if (edit instanceof Edit.TextDiff diff) {
            out.count(TEXT_DIFF);
            out.text(diff.diff());
        } else {
            out.count(edit instanceof Edit.Keep ? KEEP : CLEAR);
        }
    }

    private static Patch readPatch(StateInput in) {
        String[] names = new String[in.smallCount()];
        Edit[] edits = new Edit[names.length];
        for (int i = 0; i < names.length; i++) {
            names[i] = in.name();
            int tag = in.smallCount();
            edits[i] = switch (tag) {
                case PATCH -> readPatch(in);
                case CLEAR -> Edit.CLEAR;
                case KEEP -> Edit.KEEP;
                case TEXT_DIFF -> new Edit.TextDiff(in.text());
                default -> Literal.ofJson(in.raw(tag - LITERAL));
            };
        }
        return new Patch(names, edits);
    }
}
