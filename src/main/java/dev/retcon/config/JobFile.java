package dev.retcon.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads job files. Both ways throw {@link InvalidJobFile} with every fault that the file has. */
public final class JobFile {
    private static final int MAX_BYTES = 2 << 20;

    private JobFile() {}

    /** Variables come from this process's environment. */
    public static Job read(Path file) {
        String text = decode(bytesOf(file));
        return parse(text, file.toAbsolutePath().resolveSibling(""), System.getenv(), file);
    }

    /** A relative {@code state_dir} starts from {@code folder}. */
    public static Job parse(String yaml, Path folder, Map<String, String> environment) {
        return parse(yaml, folder, environment, null);
    }

    private static Job parse(String yaml, Path folder, Map<String, String> environment, @Nullable Path file) {
        Faults faults = new Faults(file == null ? "The job file" : file.toString());
        Setting root = Setting.root(Yaml.parse(yaml, faults), new Variables(environment), faults);
        Job job = JobReader.read(root, folder, file);
        faults.throwIfAny();
        return job;
    }

    private static byte[] bytesOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new InvalidJobFile(file + " is too large for a job file. The job file comes before data files.");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new InvalidJobFile("There is no job file " + file + ".");
        } catch (AccessDeniedException e) {
            throw new InvalidJobFile("Cannot read the job file " + file + ": permission denied.");
        } catch (IOException e) {
            throw new InvalidJobFile("Cannot read the job file " + file + ": " + e.getMessage());
        }
    }

    /** A job file starts with an ASCII character, so UTF-16 shows even without a byte order mark. */
    private static String decode(byte[] bytes) {
        if (bytes.length > 1 && (bytes[0] == 0 || bytes[0] == (byte) 0xFE || bytes[0] == (byte) 0xFF)) {
            return new String(bytes, UTF_16);
        }
        if (bytes.length > 1 && bytes[1] == 0) {
            return new String(bytes, UTF_16LE);
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }
}
