package dev.retcon.init;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has settled that samples may leave open.
 *
 * @param name of the job
 * @param key the key's fields. Each kind of file takes those that it has
 * @param time the time's field. Each kind of file takes the first that it has
 * @param readingOptions as they were given, for the {@code load} commands
 */
public record GivenAnswers(
        @Nullable String name,
        List<String> key,
        List<String> time,
        List<String> timeFormats,
        List<String> readingOptions) {
    /** In place of a time's field, it says that files are full exports. */
    static final String NO_TIME = "none";
}
