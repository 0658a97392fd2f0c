package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import java.util.List;

/**
 * What one record adds to a {@link Close}.
 *
 * @param end what the keys get that the close ends
 * @param load tells one sending of an extract from another, or for a scope's row one file from another; may be empty
 * @param partitions in how many the extract is ended; 0 for any record but its end
 * @param scope the keys that a truncate ends, or those that a row stands for
 */
public record CloseRecord(Kind kind, Change end, String load, int partitions, KeyScope scope) {
    /** What the record is. */
    public enum Kind {
        TRUNCATE,
        /** The end of an extract in one partition. */
        EXTRACT_END,
        /** The same for an extract with a {@code scope}, which ends only keys of the scopes that its rows have shown. */
        SCOPED_END,
        /** The first or the last row of one scope in such an extract. */
        SCOPE_ROW
    }

    public static CloseRecord ofTruncate(Position position, KeyScope scope) {
        return new CloseRecord(Kind.TRUNCATE, endAt(position), "", 0, scope);
    }

    public static CloseRecord ofExtract(Position taken, String load, int partitions, boolean scoped) {
        return new CloseRecord(
                scoped ? Kind.SCOPED_END : Kind.EXTRACT_END, endAheadOf(taken), load, partitions, KeyScope.ALL);
    }

    public static CloseRecord ofScopeRow(Position taken, String file, KeyScope scope) {
        return new CloseRecord(Kind.SCOPE_ROW, endAheadOf(taken), file, 0, scope);
    }

    public LogPlace place() {
        return end.position().place();
    }

    /** With a place on the broker that the job has left. */
    public CloseRecord leftBehind() {
        return new CloseRecord(kind, end.leftBehind(), load, partitions, scope);
    }

    /** An extract's end comes just ahead of all changes of its moment, so that its own rows outlast it. */
    private static Change endAheadOf(Position taken) {
        return endAt(new Position(taken.time(), taken.nanos() - 1, List.of(), taken.place()));
    }

    private static Change endAt(Position position) {
        return new Change(position, Change.Kind.END, Patch.EMPTY, null);
    }
}
