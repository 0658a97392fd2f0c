package dev.retcon.local;

import static org.awaitility.Awaitility.await;

import dev.retcon.cli.Main;
import dev.retcon.cluster.JavaProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code retcon} as a process of its own, which logs as the launcher makes it. */
public final class RetconProcess {
    static final Duration LIMIT = Duration.ofSeconds(90);

    private RetconProcess() {}

    public static JavaProcess start(Path output, String... arguments) {
        return JavaProcess.of(Main.class.getName(), output)
                .options("-Xmx1g", "-Dlog4j2.configurationFile=conf/log4j2.properties")
                .start(List.of(arguments));
    }

    /** Waits for the process to print a match, and returns the match. */
    static String awaitOutput(JavaProcess process, String regex) {
        Pattern pattern = Pattern.compile(regex);
        await().atMost(LIMIT)
                .until(() ->
                        !process.isAlive() || pattern.matcher(process.output()).find());
        Matcher match = pattern.matcher(process.output());
        if (!match.find()) {
            throw new AssertionError("Ended without printing " + regex + ":\n" + process.output());
        }
        return match.group();
    }
}
