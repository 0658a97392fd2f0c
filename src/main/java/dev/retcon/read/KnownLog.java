package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.output.Cells;
import dev.retcon.output.audit.KnownRows;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Any number of records of a retract log, sorted for {@link KnownRows}. Where the log's start has expired, the records of the
 * upsert topic make up for it, and must be added first.
 */
public final class KnownLog implements AutoCloseable {
    private static final byte[] NO_CAUSE = {};

    // What an entry is made from.
    private static final byte[] ROW = {0};
    private static final byte[] TOMBSTONE = {1};
    private static final byte[] LOGGED = {2};

    private final Table table;
    private final Function<byte[], Cells> readLogged;
    private final Function<byte[], Cells> readStanding;

    /** An entry is a record's rank, what it is made from, its bytes and its cause. */
    private final Sorter entries = new Sorter();

    /** The two functions give the cells of a record again from its bytes, for the log and for the upsert topic. */
    public KnownLog(Table table, Function<byte[], Cells> readLogged, Function<byte[], Cells> readStanding) {
        this.table = table;
        this.readLogged = readLogged;
        this.readStanding = readStanding;
    }

    /** @param bytes those that the cells were read from, which for a tombstone is its key */
    public void addStanding(Cells row, byte[] bytes, boolean isTombstone) {
        entries.add(List.of(KnownRows.rank(table, row), isTombstone ? TOMBSTONE : ROW, bytes, NO_CAUSE));
    }

    public void addLogged(Cells record, byte[] bytes, @Nullable String cause) {
        entries.add(List.of(
                KnownRows.rank(table, record), LOGGED, bytes, cause == null ? NO_CAUSE : cause.getBytes(UTF_8)));
    }

    /**
     * Passes on the rows that the table has held, key by key.
     *
     * @param since the time from which the log is complete, or {@link KnownRows#ALWAYS}
     */
    public void fold(long since, KnownRows.Listener out) {
        KnownRows rows = new KnownRows(table, since, out);
        for (List<byte[]> entry : entries) {
            if (Arrays.equals(entry.get(1), LOGGED)) {
                byte[] cause = entry.get(3);
                rows.add(readLogged.apply(entry.get(2)), cause.length == 0 ? null : new String(cause, UTF_8));
            } else {
                rows.addStanding(readStanding.apply(entry.get(2)), Arrays.equals(entry.get(1), ROW));
            }
        }
        rows.finish();
    }

    /** Gives the disk back. */
    @Override
    public void close() {
        entries.close();
    }
}
