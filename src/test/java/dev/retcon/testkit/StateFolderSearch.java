package dev.retcon.testkit;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
        try (Stream<Path> files = Files.walk(folder)) {
            // Reading a lock file would give up this process's lock on it.
            for (Path file : files.filter(path -> path.toFile().length() > 0 && Files.isRegularFile(path))
                    .toList()) {
                pattern.matcher(unpacked(file)).results().forEach(match -> holders.computeIfAbsent(
                                match.group(), first -> new TreeSet<>())
                        .add(folder.relativize(file).toString()));
            }
        }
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
