package dev.retcon.sync;

/** Whoever started a sync. */
public interface SyncListener {
    /** A transaction has been committed, which may have changed nothing. */
    void synced(Synced result);

    /** Of a long read. It may throw, to give the read up. */
    void reading(String topic, long records);

    void notice(String text);
}
