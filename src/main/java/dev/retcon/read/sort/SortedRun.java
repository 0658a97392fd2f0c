package dev.retcon.read.sort;

import dev.retcon.read.sort.RankSorter.Entry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Iterator;
import org.apache.commons.io.IOUtils;

/**
 * Sorted entries in a temporary file. It is a row of blocks, and a block is its length and some whole entries.
 */
final class SortedRun implements Iterable<Entry>, AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 16;

    private final FileChannel file;
    private int blocks;

    SortedRun(Iterator<Entry> entries) {
        try {
            file = ScratchFile.open();
            write(entries);
        } catch (IOException e) {
            throw ScratchFile.unusable(e);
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
            throw ScratchFile.unusable(e);
        }
    }

    /** A buffer with room for just so many bytes. Only one of the usual size is used again. */
    private static ByteBuffer emptied(ByteBuffer block, int bytes) {
        int capacity = Math.max(bytes, BLOCK_BYTES);
        return (block.capacity() == capacity ? block.clear() : ByteBuffer.allocate(capacity)).limit(bytes);
    }
}
