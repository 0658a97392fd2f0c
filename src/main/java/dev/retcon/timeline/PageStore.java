package dev.retcon.timeline;

import org.jspecify.annotations.Nullable;

/** Where one key's timeline is kept. It needs look-ups by id alone, since Flink's state cannot seek. */
public interface PageStore {
    /** Null for a key that has never been seen. */
    @Nullable
    Head head();

    void putHead(Head head);

    Shelf<Page> pages();

    Shelf<DirectoryNode> nodes();

    /** Values by id. Only ids that have been put are asked for. */
    interface Shelf<T> {
        T get(long id);

        void put(long id, T value);

        void remove(long id);
    }
}
