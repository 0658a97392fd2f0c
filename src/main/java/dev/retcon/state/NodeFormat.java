package dev.retcon.state;

import dev.retcon.engine.model.Position;
import dev.retcon.engine.timeline.DirectoryNode;
import java.util.ArrayList;
import java.util.List;

/**
 * A node of the page directory.
 *
 * <pre>
 * node   count 1 for a leaf or else 0, count, then that many entries
 * entry  position relative to the one before, count id, count 2n plus 1 for a boundary,
 *        then the n lowest positions, each relative to the entry's own
 * </pre>
 */
final class NodeFormat {
    private NodeFormat() {}

    static void write(StateOutput out, DirectoryNode node) {
        out.count(node.leaf() ? 1 : 0);
        out.count(node.entries().size());
        Position before = PositionFormat.ZERO;
        for (DirectoryNode.Entry entry : node.entries()) {
            PositionFormat.write(out, entry.first(), before);
            out.count(entry.id());
            out.count(2L * entry.lowest().size() + (entry.boundary() ? 1 : 0));
            entry.lowest().forEach(lowest -> PositionFormat.write(out, lowest, entry.first()));
            before = entry.first();
        }
    }

    static DirectoryNode read(StateInput in) {
        boolean leaf = in.count() == 1;
        int count = in.smallCount();
        List<DirectoryNode.Entry> entries = new ArrayList<>(count);
        Position position = PositionFormat.ZERO;
        for (int i = 0; i < count; i++) {
            position = PositionFormat.read(in, position);
            long id = in.count();
            int summary = in.smallCount();
            Position[] lowest = new Position[summary / 2];
            for (int j = 0; j < lowest.length; j++) {
                lowest[j] = PositionFormat.read(in, position);
            }
            entries.add(new DirectoryNode.Entry(position, id, summary % 2 == 1, List.of(lowest)));
        }
        return new DirectoryNode(leaf, entries);
    }
}
