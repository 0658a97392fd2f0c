package dev.retcon.read.sort;

import dev.retcon.engine.model.Refusal;
import dev.retcon.read.sort.RankSorter.Entry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import org.apache.commons.io.IOUtils;

/**
 * Sorted entries in a temporary file. It is a row of blocks, and a block is its length and some whole entries.
 *
 * <p>The file is unlinked as soon as it is open, so that not even a killed command leaves rows behind.
 */
final class SortedRun implements Iterable<Entry>, AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 16;

    private final FileChannel file;
    private int blocks;

    SortedRun(Iterator<Entry> entries) {
        try {
            file = FileChannel.open(
                    Files.createTempFile("retcon-rows", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
            write(entries);
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Only the newest iterator may be used. */
    @Override
    public Iterator<Entry> iterator() {
        return new Iterator<>() {
            private ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).limit(0);
            private int read;

            @Override
            public boolean hasNext() {
                return block.hasRemaining() || read < blocks;
            }

            @Override
            public Entry next() {
                if (!block.hasRemaining()) {
                    block = readBlock(read++ == 0, block);
                }
                return Entry.readFrom(block);
            }
        };
    }

    /** Gives the disk back. */
    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }

    private void write(Iterator<Entry> entries) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
        while (entries.hasNext()) {
            Entry entry = entries.next();
            if (entry.bytes() > block.remaining()) {
                writeBlock(block);
                block = emptied(block, Math.max(entry.bytes(), BLOCK_BYTES));
            }
            entry.writeTo(block);
        }
        writeBlock(block);
    }

    private void writeBlock(ByteBuffer block) throws IOException {
        if (block.flip().hasRemaining()) {
            ByteBuffer[] parts = {ByteBuffer.allocate(Integer.BYTES).putInt(0, block.limit()), block};
            while (block.hasRemaining()) {
                file.write(parts);
            }
            blocks++;
        }
    }

    private ByteBuffer readBlock(boolean isFirst, ByteBuffer last) {
        try {
            ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
            IOUtils.readFully(isFirst ? file.position(0) : file, length);
            ByteBuffer block = emptied(last, length.getInt(0));
            IOUtils.readFully(file, block);
            return block.flip();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** A buffer with room for just so many bytes. Only one of the usual size is used again. */
    private static ByteBuffer emptied(ByteBuffer block, int bytes) {
        int capacity = Math.max(bytes, BLOCK_BYTES);
        return (block.capacity() == capacity ? block.clear() : ByteBuffer.allocate(capacity)).limit(bytes);
    }

    private static Refusal unusable(IOException cause) {
        return new Refusal("Cannot keep rows in a temporary file in " + System.getProperty("java.io.tmpdir") + " ("
                + cause.getMessage() + "). Make room on that disk, or name another folder with"
                + " RETCON_JAVA_OPTS=-Djava.io.tmpdir=FOLDER.");
    }
}
