package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one key's timeline is kept. It needs look-ups by id alone, since Flink's state cannot seek. */
public interface PageStore {
    /** Null for a key that has never been seen. */
    @Nullable
    Head head();

    void putHead(Head head);

    /** Forgets a key that has nothing else stored. */
    void removeHead();

    Shelf<Page> pages();

    Shelf<DirectoryNode> nodes();

    Calendar calendar();

    /** Lists of changes by epoch millisecond, for those that wait outside the pages. */
    interface Calendar {
        /** Empty if there are none. */
        List<Change> get(long time);

        /** An empty list takes the entry away. */
        void put(long time, List<Change> changes);

        /** A copy of the times that have entries, in no order. */
        List<Long> times();
    }

    /** Values by id. Only ids that have been put are asked for. */
    interface Shelf<T> {
        T get(long id);

        void put(long id, T value);

        void remove(long id);
    }
}
