package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import java.util.List;

/**
 * A truncate, or the record that ends an extract in one partition.
 *
 * @param end what the keys get that it ends
 * @param load tells one sending of an extract from another; may be empty
 * @param partitions in how many the extract is ended; 0 for a truncate
 */
public record Closing(Change end, String load, int partitions) {
    public static Closing ofTruncate(Position position) {
        return new Closing(endAt(position), "", 0);
    }

    /** Its end comes just ahead of all changes of the extract's moment. */
    public static Closing ofExtract(Position taken, String load, int partitions) {
        return new Closing(
                endAt(new Position(taken.time(), taken.nanos() - 1, List.of(), taken.place())), load, partitions);
    }

    public LogPlace place() {
        return end.position().place();
    }

    private static Change endAt(Position position) {
        return new Change(position, Change.Kind.END, Patch.EMPTY, null);
    }
}
