package dev.retcon.local;

import java.nio.file.Path;

/** Where Flink's and Kafka's logs go, as {@code conf/log4j2.properties} has it. */
public final class LogFile {
    private static final String PROPERTY = "retcon.log";
    private static final String NAME = "retcon.log";

    private LogFile() {}

    public static String path() {
        Path fallback = Path.of(System.getProperty("user.home"), ".cache", "retcon", NAME);
        return System.getProperty(PROPERTY, fallback.toString());
    }

    /** Sends the log to this folder. It has no effect if the user has named a file, or on a program that calls Retcon without its launcher. */
    static void keepIn(Path folder) {
        if (System.getProperty("log4j2.configurationFile") != null && System.getProperty(PROPERTY) == null) {
            System.setProperty(PROPERTY, folder.resolve(NAME).toString());
        }
    }
}
