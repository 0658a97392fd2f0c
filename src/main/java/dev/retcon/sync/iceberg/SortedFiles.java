package dev.retcon.sync.iceberg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.commons.lang3.function.Failable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.DataWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes sorted rows into files of one kind, and starts a new file when one is full. Encoding and compressing rows takes
 * longer than merging them, so it does that on a thread of its own.
 */
final class SortedFiles implements AutoCloseable {
    private static final int ROWS_BETWEEN_LOOKS = 100;

    private final ParquetRows parquet;
    private final String prefix;
    private final long targetBytes;
    private final SecondThread thread = new SecondThread();
    private final NavigableSet<byte[]> borders = new TreeSet<>(Arrays::compareUnsigned);
    private final List<DataFile> files = new ArrayList<>();
    private @Nullable Unfinished file;

    /** The file that is being written. */
    private static final class Unfinished {
        private final DataWriter<PackedRow> writer;
        private long rows;

        Unfinished(DataWriter<PackedRow> writer) {
            this.writer = writer;
        }
    }

    /**
     * @param staying a new file that spanned one of these would be read for keys that it does not have, so it ends there,
     *     unless it would be small
     */
    SortedFiles(ParquetRows parquet, String prefix, List<RowFile> staying) {
        this.parquet = parquet;
        this.prefix = prefix;
        targetBytes = parquet.targetBytes();
        staying.forEach(file -> borders.add(file.lowest()));
    }

    static boolean isSmall(long bytes, long targetBytes) {
        return bytes < targetBytes / 4;
    }

    void write(byte[] rank, PackedRow row) {
        thread.add(() -> append(rank, row), rank.length + row.bytes().length);
    }

    /** Call {@link #close} first. */
    List<DataFile> files() {
        return files;
    }

    @Override
    public void close() {
        try {
            thread.close();
        } finally {
            endFile();
        }
    }

    private void append(byte[] rank, PackedRow row) {
        boolean crosses = false;
        while (!borders.isEmpty() && Arrays.compareUnsigned(borders.first(), rank) <= 0) {
            borders.pollFirst();
            crosses = true;
        }
        if (file != null && (crosses || ++file.rows % ROWS_BETWEEN_LOOKS == 0)) {
            long bytes = file.writer.length();
            if (bytes >= targetBytes || (crosses && !isSmall(bytes, targetBytes))) {
                endFile();
            }
        }
        if (file == null) {
            file = new Unfinished(parquet.create(prefix));
        }
        file.writer.write(row);
    }

    private void endFile() {
        if (file != null) {
            DataWriter<PackedRow> writer = file.writer;
            file = null;
            Failable.run(writer::close);
            files.add(writer.toDataFile());
        }
    }
}
