package dev.retcon.local;

import static org.awaitility.Awaitility.await;

import dev.retcon.cli.Main;
import dev.retcon.cluster.JavaProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;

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
            throw new AssertionError(
                    "Ended without printing " + regex + ":\n" + process.output() + lastErrorLogged(process.output()));
        }
        return match.group();
    }

    /** The log that the output names lies in a temporary folder, and is gone when someone reads the failure. */
    private static String lastErrorLogged(String output) {
        Matcher named = Pattern.compile("The details are in (.+)").matcher(output);
        String log = named.find() ? Failable.get(() -> Files.readString(Path.of(named.group(1)))) : "";
        return StringUtils.left(log.substring(Math.max(0, log.lastIndexOf(" ERROR "))), 4_000);
    }
}
