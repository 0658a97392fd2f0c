package dev.retcon.cli.console;

import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Says how far a command had come, should a signal end the process before this is closed. */
public final class LastWords implements AutoCloseable {
    private final Thread hook;

    public LastWords(Terminal terminal, Supplier<String> words) {
        hook = new Thread(() -> terminal.lastMessage(words.get()));
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException ending) {
            LoggerFactory.getLogger(LastWords.class).info("The work ended while a signal was ending the process");
        }
    }
}
