package dev.retcon.config.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.InvalidJobFile;
import dev.retcon.config.Job;
import dev.retcon.config.TextInput;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedReader;
import org.jspecify.annotations.Nullable;

/** Reads job files. Both ways throw {@link InvalidJobFile} with every fault that the file has. */
public final class JobFile {
    private static final int MAX_LENGTH = 2 << 20;

    private JobFile() {}

    /** Variables come from this process's environment. */
    public static Job read(Path file) {
        String text = textOf(file);
        return parse(text, file.toAbsolutePath().resolveSibling(""), System.getenv(), file);
    }

    /** A relative {@code state_dir} starts from {@code folder}. */
    public static Job parse(String yaml, Path folder, Map<String, String> environment) {
        return parse(yaml, folder, environment, null);
    }

    private static Job parse(String yaml, Path folder, Map<String, String> environment, @Nullable Path file) {
        Faults faults = new Faults(file == null ? "The job file" : file.toString());
        Setting root = Setting.root(Yaml.parse(yaml, faults), new Variables(environment), faults);
        Job job = JobSection.read(root, folder, file);
        faults.throwIfAny();
        return job;
    }

    private static String textOf(Path file) {
        try (Reader in = TextInput.open(Files.newInputStream(file), UTF_8)) {
            String text = IOUtils.toString(new BoundedReader(in, MAX_LENGTH + 1));
            if (text.length() > MAX_LENGTH) {
                throw new InvalidJobFile(file + " is too large for a job file.");
            }
            long fitting =
                    text.lines().takeWhile(line -> !TextInput.hasMisfit(line)).count();
            if (fitting < text.lines().count()) {
                throw new InvalidJobFile(
                        "Line " + (fitting + 1) + " of the job file " + file + " is not UTF-8. Save it as UTF-8.");
            }
            return text;
        } catch (NoSuchFileException e) {
            throw new InvalidJobFile("There is no job file " + file + ".");
        } catch (AccessDeniedException e) {
            throw new InvalidJobFile("Cannot read the job file " + file + ": permission denied.");
        } catch (IOException e) {
            throw new InvalidJobFile("Cannot read the job file " + file + ": " + e.getMessage());
        }
    }
}
