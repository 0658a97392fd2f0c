package dev.retcon.read.known;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.output.Cells;
import dev.retcon.output.audit.KnownRows;
import dev.retcon.read.sort.RankSorter;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Any number of records of a retract log, sorted for {@link KnownRows}. Where the log's start has expired, the records of the
 * upsert topic make up for it, and must be added first.
 */
public final class KnownLog implements AutoCloseable {
    // What an entry is made from.
    private static final byte ROW = 0;
    private static final byte TOMBSTONE = 1;
    private static final byte LOGGED = 2;

    private final Table table;
    private final Function<byte[], Cells> readLogged;
    private final Function<byte[], Cells> readStanding;

    /** A value is what it is made from (1 byte), the length of the record's bytes (4 bytes), those bytes, and its cause. */
    private final RankSorter entries = new RankSorter();

    /** The two functions give the cells of a record again from its bytes, for the log and for the upsert topic. */
    public KnownLog(Table table, Function<byte[], Cells> readLogged, Function<byte[], Cells> readStanding) {
        this.table = table;
        this.readLogged = readLogged;
        this.readStanding = readStanding;
    }

    /** @param bytes those that the cells were read from, which for a tombstone is its key */
    public void addStanding(Cells row, byte[] bytes, boolean isTombstone) {
        add(row, isTombstone ? TOMBSTONE : ROW, bytes, "");
    }

    public void addLogged(Cells record, byte[] bytes, @Nullable String cause) {
        add(record, LOGGED, bytes, Objects.requireNonNullElse(cause, ""));
    }

    /**
     * Passes on the rows that the table has held, key by key.
     *
     * @param since the time from which the log is complete, or {@link KnownRows#ALWAYS}
     */
    public void fold(long since, KnownRows.Listener out) {
        KnownRows rows = new KnownRows(table, since, out);
        for (RankSorter.Entry entry : entries) {
            ByteBuffer in = ByteBuffer.wrap(entry.value());
            byte source = in.get();
            byte[] bytes = new byte[in.getInt()];
            in.get(bytes);
            if (source == LOGGED) {
                String cause =
                        in.hasRemaining() ? new String(entry.value(), in.position(), in.remaining(), UTF_8) : null;
                rows.add(readLogged.apply(bytes), cause);
            } else {
                rows.addStanding(readStanding.apply(bytes), source == ROW);
            }
        }
        rows.finish();
    }

    /** Gives the disk back. */
    @Override
    public void close() {
        entries.close();
    }

    private void add(Cells record, byte source, byte[] bytes, String cause) {
        byte[] why = cause.getBytes(UTF_8);
        ByteBuffer value = ByteBuffer.allocate(1 + Integer.BYTES + bytes.length + why.length);
        value.put(source).putInt(bytes.length).put(bytes).put(why);
        entries.add(new RankSorter.Entry(KnownRows.rank(table, record), value.array()));
    }
}
