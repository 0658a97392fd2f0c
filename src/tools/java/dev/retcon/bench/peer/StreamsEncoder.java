package dev.retcon.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.peer.StoredChanges.Version;
import dev.retcon.bench.workload.Shape;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Map;

/** Spells the records of {@link StreamsProcessor} by copying bytes, one key at a time. For one thread. */
final class StreamsEncoder {
    private static final int LARGEST_RECORD = 1 << 20;
    private static final byte[] NULL = bytes("null");
    private static final byte[] VALID_FROM = bytes(",\"valid_from\":");

    private final byte[] keyName;
    private final byte[][] names;
    private final boolean writesNulls;
    private final MessageDigest sha256;
    private final ByteBuffer out = ByteBuffer.allocate(LARGEST_RECORD);
    private final Map<Version, byte[]> historyRows = new IdentityHashMap<>();
    private byte[] id;
    private StoredChanges changes;
    private long revision;

    StreamsEncoder(Shape shape) {
        keyName = bytes("{\"" + shape.key() + "\":");
        names = shape.columns().stream()
                .map(column -> bytes(",\"" + column + "\":"))
                .toArray(byte[][]::new);
        writesNulls = shape == Shape.ACCOUNT;
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    void begin(byte[] key, StoredChanges ofKey) {
        id = ByteBuffer.allocate(key.length + 2)
                .put((byte) '"')
                .put(key)
                .put((byte) '"')
                .array();
        changes = ofKey;
        historyRows.clear();
    }

    byte[] key() {
        out.clear().put(keyName).put(id);
        return closed();
    }

    byte[] historyKey(Version version) {
        out.clear().put(keyName).put(id).put(VALID_FROM).put(time(version.from()));
        return closed();
    }

    byte[] currentRow(Version version) {
        startRow(version);
        return closed();
    }

    /** The log repeats it, so it is spelled once. */
    byte[] historyRow(Version version) {
        return historyRows.computeIfAbsent(version, first -> {
            byte[] from = time(version.from());
            sha256.update(out.clear()
                    .put((byte) '[')
                    .put(id)
                    .put((byte) ',')
                    .put(from)
                    .put((byte) ']')
                    .flip());
            String versionId = HexFormat.of().formatHex(sha256.digest(), 0, 16);
            boolean open = version.to() == StoredChanges.OPEN;
            startRow(version);
            out.put(VALID_FROM).put(from).put(bytes(",\"valid_to\":")).put(open ? NULL : time(version.to()));
            out.put(bytes(",\"is_current\":" + open + ",\"version_id\":\"" + versionId + '"'));
            return closed();
        });
    }

    byte[] logRow(Version version, String action, boolean isUpdate, long now) {
        byte[] row = historyRow(version);
        revision = Math.max(revision + 1, now * 1000);
        out.clear().put(row, 0, row.length - 1);
        out.put(bytes(",\"_action\":\"" + action + "\",\"_is_update\":" + isUpdate + ",\"_revision\":" + revision
                + ",\"_recorded_at\":"));
        out.put(time(now));
        return closed();
    }

    private void startRow(Version version) {
        out.clear().put(keyName).put(id);
        for (int column = 0; column < names.length; column++) {
            int value = version.row()[column];
            if (value != 0) {
                out.put(names[column]).put(changes.bytes(), value, changes.lengthOf(value));
            } else if (writesNulls) {
                out.put(names[column]).put(NULL);
            }
        }
    }

    private byte[] closed() {
        out.put((byte) '}');
        return Arrays.copyOf(out.array(), out.position());
    }

    /** A formatter would take several times as long. */
    private static byte[] time(long epochMillis) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(epochMillis / 1000, 0, ZoneOffset.UTC);
        byte[] text = bytes("\"0000-00-00T00:00:00.000000Z\"");
        digitsUpTo(4, time.getYear(), text);
        digitsUpTo(7, time.getMonthValue(), text);
        digitsUpTo(10, time.getDayOfMonth(), text);
        digitsUpTo(13, time.getHour(), text);
        digitsUpTo(16, time.getMinute(), text);
        digitsUpTo(19, time.getSecond(), text);
        digitsUpTo(23, (int) (epochMillis % 1000), text);
        return text;
    }

    private static void digitsUpTo(int last, int number, byte[] text) {
        for (int place = last, rest = number; rest > 0; place--, rest /= 10) {
            text[place] = (byte) ('0' + rest % 10);
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
