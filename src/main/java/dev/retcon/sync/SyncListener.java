package dev.retcon.sync;

/** Is told what a sync does. */
public interface SyncListener {
    /** A round has been committed, which may have changed nothing. */
    void synced(Synced result);

    /** Is called for each record that is read. It may throw {@link Sync.Stopped} to give up the round. */
    void reading(String topic, long records);

    void notice(String text);
}
