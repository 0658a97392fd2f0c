package dev.retcon.sync.iceberg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.commons.lang3.function.Failable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.DataWriter;
import org.jspecify.annotations.Nullable;

/** Writes sorted rows into files of one kind, and starts a new file when one is full. */
final class SortedFiles implements AutoCloseable {
    private static final int ROWS_BETWEEN_LOOKS = 100;

    private final ParquetRows parquet;
    private final String prefix;
    private final long targetBytes;
    private final Function<@Nullable Object[], StructLike> view;
    private final NavigableSet<byte[]> borders = new TreeSet<>(Arrays::compareUnsigned);
    private final List<DataFile> files = new ArrayList<>();
    private @Nullable DataWriter<StructLike> writer;
    private long rows;

    /**
     * @param staying a new file that spanned one of these would be read for keys that it does not have, so it ends there,
     *     unless it would be small
     */
    SortedFiles(ParquetRows parquet, String prefix, List<RowFile> staying) {
        this.parquet = parquet;
        this.prefix = prefix;
        targetBytes = parquet.targetBytes();
        view = parquet.view();
        staying.forEach(file -> borders.add(file.lowest()));
    }

    static boolean isSmall(long bytes, long targetBytes) {
        return bytes < targetBytes / 4;
    }

    void write(byte[] rank, @Nullable Object[] row) {
        boolean crosses = false;
        while (!borders.isEmpty() && Arrays.compareUnsigned(borders.first(), rank) <= 0) {
            borders.pollFirst();
            crosses = true;
        }
        if (writer != null && (crosses || ++rows % ROWS_BETWEEN_LOOKS == 0)) {
            long bytes = writer.length();
            if (bytes >= targetBytes || (crosses && !isSmall(bytes, targetBytes))) {
                close();
            }
        }
        if (writer == null) {
            writer = parquet.create(prefix);
        }
        writer.write(view.apply(row));
    }

    /** Those that have been closed. */
    List<DataFile> files() {
        return files;
    }

    /** Ends the file that is being written. */
    @Override
    public void close() {
        DataWriter<StructLike> ending = writer;
        writer = null;
        if (ending != null) {
            Failable.run(ending::close);
            files.add(ending.toDataFile());
        }
    }
}
