package dev.retcon.read;

import dev.retcon.read.sort.ScratchFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A list of entries, each a few byte strings, that moves to a temporary file when it grows. Fill it first, and then read
 * it in order: going back reads the file from its start again.
 */
final class Spool extends AbstractList<List<byte[]>> {
    /** What any one list may hold on the heap. */
    static final long MEMORY_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    private static final int OBJECT_BYTES = 32;
    private static final int BUFFER_BYTES = 1 << 16;

    private final List<List<byte[]>> held = new ArrayList<>();
    private long room;
    private @Nullable Disk disk;
    private int size;

    Spool(long memoryBytes) {
        room = memoryBytes;
    }

    /** About the heap that an entry takes. */
    private static long weight(List<byte[]> entry) {
        long bytes = OBJECT_BYTES;
        for (byte[] part : entry) {
            bytes += OBJECT_BYTES + part.length;
        }
        return bytes;
    }

    @Override
    public boolean add(List<byte[]> entry) {
        size++;
        room -= weight(entry);
        try {
            if (room >= 0) {
                return held.add(entry);
            }
            if (disk == null) {
                disk = new Disk();
            }
            disk.write(entry);
            return true;
        } catch (IOException e) {
            throw ScratchFile.unusable(e);
        }
    }

    @Override
    public List<byte[]> get(int index) {
        Objects.checkIndex(index, size);
        try {
            return index < held.size()
                    ? held.get(index)
                    : Objects.requireNonNull(disk).read(index - held.size());
        } catch (IOException e) {
            throw ScratchFile.unusable(e);
        }
    }

    @Override
    public int size() {
        return size;
    }

    /** Gives the disk back at once. Otherwise that waits for the garbage collector. */
    void discard() {
        IOUtils.closeQuietly(disk == null ? null : disk.file);
    }

    private static final class Disk {
        private final FileChannel file = ScratchFile.open();
        private final DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
        private @Nullable DataInputStream in;
        private List<byte[]> last = List.of();
        private int lastIndex;

        Disk() throws IOException {}

        void write(List<byte[]> entry) throws IOException {
            out.writeInt(entry.size());
            for (byte[] part : entry) {
                out.writeInt(part.length);
                out.write(part);
            }
        }

        List<byte[]> read(int index) throws IOException {
            if (in == null || index < lastIndex) {
                out.flush();
                in = new DataInputStream(
                        new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
                lastIndex = -1;
            }
            for (; lastIndex < index; lastIndex++) {
                byte[][] parts = new byte[in.readInt()][];
                for (int i = 0; i < parts.length; i++) {
                    parts[i] = new byte[in.readInt()];
                    in.readFully(parts[i]);
                }
                last = Arrays.asList(parts);
            }
            return last;
        }
    }
}
