package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Position;
import dev.retcon.engine.timeline.DirectoryNode.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A B+ tree over a key's pages. Each entry says whether a boundary lies below it, so both ends of a version are found
 * in a few reads however many steps it spans. Nodes are never joined, as only an erase or an undo takes pages away.
 */
final class Directory {
    /** Bounds the heap that a long correction takes. */
    private static final int MAX_REMEMBERED = 64;

    private final PageStore.Shelf<DirectoryNode> nodes;
    private final int fanOut;
    private final LongSupplier newId;
    private final Map<Long, DirectoryNode> remembered = new HashMap<>();
    private long root;

    Directory(PageStore.Shelf<DirectoryNode> nodes, long root, int fanOut, LongSupplier newId) {
        this.nodes = nodes;
        this.root = root;
        this.fanOut = fanOut;
        this.newId = newId;
    }

    long root() {
        return root;
    }

    boolean isEmpty() {
        return root == Head.NO_DIRECTORY;
    }

    /** The last page that starts at or before the position; failing that, or without a position, the first page. */
    Entry holding(@Nullable Position position) {
        DirectoryNode node = read(root);
        while (true) {
            Entry entry = node.entries().get(position == null ? 0 : indexHolding(node, position));
            if (node.leaf()) {
                return entry;
            }
            node = read(entry.id());
        }
    }

    /** The first page that starts after the position, or the first such page with a boundary. */
    @Nullable
    Entry after(Position position, boolean withBoundary) {
        return isEmpty() ? null : search(root, position, 1, withBoundary);
    }

    /** The last page with a boundary that starts before the position. */
    @Nullable
    Entry boundaryBefore(Position position) {
        return isEmpty() ? null : search(root, position, -1, true);
    }

    /** Asks pages, from the last to the first, until one has an answer. It passes over all below an entry that cannot. */
    <T> @Nullable T lastAnswer(Predicate<Entry> mayAnswer, Function<Entry, @Nullable T> ask) {
        return isEmpty() ? null : lastAnswer(root, mayAnswer, ask);
    }

    private <T> @Nullable T lastAnswer(long id, Predicate<Entry> mayAnswer, Function<Entry, @Nullable T> ask) {
        DirectoryNode node = read(id);
        T answer = null;
        for (int i = node.entries().size() - 1; i >= 0 && answer == null; i--) {
            Entry entry = node.entries().get(i);
            if (mayAnswer.test(entry)) {
                answer = node.leaf() ? ask.apply(entry) : lastAnswer(entry.id(), mayAnswer, ask);
            }
        }
        return answer;
    }

    /** Puts pages in the place of one, or with no {@code old} page after all others. */
    void replace(@Nullable Entry old, List<Entry> pages) {
        List<Entry> top = isEmpty() ? write(newId.getAsLong(), true, pages) : replaceBelow(root, old, pages);
        while (top.size() > 1) {
            top = write(newId.getAsLong(), false, top);
        }
        root = top.isEmpty() ? Head.NO_DIRECTORY : top.get(0).id();
    }

    private @Nullable Entry search(long id, Position from, int direction, boolean withBoundary) {
        DirectoryNode node = read(id);
        for (int i = indexHolding(node, from); i >= 0 && i < node.entries().size(); i += direction) {
            Entry entry = node.entries().get(i);
            if (withBoundary && !entry.boundary()) {
                continue;
            }
            Entry page = node.leaf() ? entry : search(entry.id(), from, direction, withBoundary);
            if (page != null && Integer.signum(page.first().compareTo(from)) == direction) {
                return page;
            }
        }
        return null;
    }

    /** Returns what now stands for this node in its parent: nothing if it is empty, more than one entry if it split. */
    private List<Entry> replaceBelow(long id, @Nullable Entry old, List<Entry> pages) {
        DirectoryNode node = read(id);
        List<Entry> entries = new ArrayList<>(node.entries());
        int index = old == null ? entries.size() - 1 : indexHolding(node, old.first());
        if (node.leaf() && old == null) {
            entries.addAll(pages);
        } else {
            Entry child = entries.remove(index);
            entries.addAll(index, node.leaf() ? pages : replaceBelow(child.id(), old, pages));
        }
        return entries.equals(node.entries()) ? List.of(summary(id, entries)) : write(id, node.leaf(), entries);
    }

    private List<Entry> write(long firstId, boolean leaf, List<Entry> entries) {
        if (entries.isEmpty()) {
            nodes.remove(firstId);
        }
        int count = (entries.size() + fanOut - 1) / fanOut;
        List<Entry> written = new ArrayList<>(count);
        for (long i = 0; i < count; i++) {
            long id = i == 0 ? firstId : newId.getAsLong();
            int from = (int) (entries.size() * i / count);
            int to = (int) (entries.size() * (i + 1) / count);
            DirectoryNode node = new DirectoryNode(leaf, List.copyOf(entries.subList(from, to)));
            nodes.put(id, node);
            remember(id, node);
            written.add(summary(id, node.entries()));
        }
        return written;
    }

    private DirectoryNode read(long id) {
        DirectoryNode node = remembered.get(id);
        if (node == null) {
            node = nodes.get(id);
            remember(id, node);
        }
        return node;
    }

    private void remember(long id, DirectoryNode node) {
        if (remembered.size() == MAX_REMEMBERED) {
            remembered.clear();
        }
        remembered.put(id, node);
    }

    private static Entry summary(long id, List<Entry> entries) {
        return new Entry(
                entries.get(0).first(),
                id,
                entries.stream().anyMatch(Entry::boundary),
                LogOrder.lowest(entries.stream().flatMap(entry -> entry.lowest().stream())));
    }

    private static int indexHolding(DirectoryNode node, Position position) {
        int index = node.entries().size() - 1;
        while (index > 0 && node.entries().get(index).first().compareTo(position) > 0) {
            index--;
        }
        return index;
    }
}
