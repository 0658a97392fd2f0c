package dev.retcon.state;

import dev.retcon.engine.timeline.Page;
import dev.retcon.engine.timeline.rows.Fold;
import java.util.List;

/**
 * The tail of the head that was read last, with its bytes. Most batches only add changes at its end. The head is then
 * written by copying these bytes, and only the new changes are encoded.
 *
 * @param from where the page starts in the bytes, which end with it
 * @param countAt where the count of its changes lies
 * @param changesAt where the first change lies
 * @param names the names in the page, in the order of their numbers
 */
record ReadTail(Page page, byte[] bytes, int from, int countAt, int changesAt, List<String> names) {

    static ReadTail read(StateInput in, byte[] bytes) {
        int from = in.position();
        Fold start = PageFormat.readStart(in);
        int countAt = in.position();
        int count = in.smallCount();
        int changesAt = in.position();
        return new ReadTail(
                new Page(start, PageFormat.readChanges(in, count)), bytes, from, countAt, changesAt, in.names());
    }

    /** Whether the other page is this one, or this one with more changes at its end. */
    @SuppressWarnings("ReferenceEquality") // What a batch has not touched is the very same object.
    boolean isStartOf(Page other) {
        boolean same = other.start() == page.start()
                && other.changes().size() >= page.changes().size();
        for (int i = 0; same && i < page.changes().size(); i++) {
            same = other.changes().get(i) == page.changes().get(i);
        }
        return same;
    }

    /**
     * Gives the same bytes as {@link PageFormat#write}. A name is stored as its number within the whole head, so this
     * holds only if neither head has a name ahead of its page.
     */
    void write(StateOutput out, Page longer) {
        out.add(bytes, from, countAt);
        out.count(longer.changes().size());
        out.copy(bytes, changesAt, bytes.length, names);
        PageFormat.writeChangesFrom(out, longer.changes(), page.changes().size());
    }
}
