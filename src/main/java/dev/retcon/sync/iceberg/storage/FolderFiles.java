package dev.retcon.sync.iceberg.storage;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.function.Failable;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Local files without Hadoop's file system, which writes checksum files and starts a process for each new file. */
final class FolderFiles implements SupportsPrefixOperations {
    private static final long serialVersionUID = 1L;

    private final Set<String> unflushed = ConcurrentHashMap.newKeySet();

    @Override
    public InputFile newInputFile(String path) {
        return org.apache.iceberg.Files.localInput(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
        unflushed.add(path);
        return org.apache.iceberg.Files.localOutput(path);
    }

    @Override
    public void deleteFile(String path) {
        unflushed.remove(path);
        Failable.run(() -> Files.deleteIfExists(Path.of(newInputFile(path).location())));
    }

    /** The prefix must be a folder, whose subfolders are left out. */
    @Override
    public List<FileInfo> listPrefix(String folder) {
        return Arrays.stream(Objects.requireNonNullElse(new File(folder).listFiles(File::isFile), new File[0]))
                .map(file -> new FileInfo(file.getPath(), file.length(), file.lastModified()))
                .toList();
    }

    @Override
    public void deletePrefix(String folder) {
        listPrefix(folder).forEach(file -> deleteFile(file.location()));
    }

    /** Forces the new files to the disk, so that no commit outlasts its files when the power fails. */
    void flush() throws IOException {
        for (String path : List.copyOf(unflushed)) {
            try (FileChannel file = FileChannel.open(Path.of(path))) {
                file.force(true);
            }
            unflushed.remove(path);
        }
    }
}
