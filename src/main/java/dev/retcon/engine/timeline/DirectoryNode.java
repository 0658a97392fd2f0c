package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Position;
import java.util.List;

/**
 * A node of a key's page directory.
 *
 * @param leaf whether the entries name pages, rather than other nodes
 */
public record DirectoryNode(boolean leaf, List<Entry> entries) {
    /**
     * A page, or a node and all that is below it.
     *
     * @param first the position of its first change
     * @param boundary whether a version starts or ends in it
     * @param lowest for each partition of an input with {@code sequence_wins}, the position with the lowest sequence
     */
    public record Entry(Position first, long id, boolean boundary, List<Position> lowest) {}
}
