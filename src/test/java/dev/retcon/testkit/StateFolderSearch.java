package dev.retcon.testkit;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.Record;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Searches every byte under a folder, also inside the compressed batches of a broker's logs. */
public final class StateFolderSearch {
    private StateFolderSearch() {}

    /** By each match, the files that hold it, as paths from the folder. */
    public static Map<String, Set<String>> find(Path folder, Pattern pattern) throws IOException {
        Map<String, Set<String>> holders = new TreeMap<>();
        Files.walkFileTree(folder, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                // Reading a lock file would give up this process's lock on it.
                if (attributes.isRegularFile() && attributes.size() > 0) {
                    pattern.matcher(unpacked(file)).results().forEach(match -> holders.computeIfAbsent(
                                    match.group(), first -> new TreeSet<>())
                            .add(folder.relativize(file).toString()));
                }
                return FileVisitResult.CONTINUE;
            }

            /** A running job deletes files and folders all the time. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                if (failure instanceof NoSuchFileException && !file.equals(folder)) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        });
        return holders;
    }

    private static String unpacked(Path file) throws IOException {
        byte[] bytes;
        try {
            bytes = Files.readAllBytes(file);
        } catch (NoSuchFileException deletedMeanwhile) {
            return "";
        }
        StringBuilder text = new StringBuilder(text(bytes));
        if (file.getFileName().toString().matches("\\d{20}\\.log.*|purge-draft")) {
            for (Record record :
                    MemoryRecords.readableRecords(ByteBuffer.wrap(bytes)).records()) {
                text.append(text(Utils.toNullableArray(record.key())))
                        .append(text(Utils.toNullableArray(record.value())));
                Arrays.stream(record.headers()).forEach(header -> text.append(text(header.value())));
            }
        }
        return text.toString();
    }

    private static String text(byte @Nullable [] bytes) {
        return bytes == null ? "" : new String(bytes, StandardCharsets.ISO_8859_1) + "\n";
    }
}
