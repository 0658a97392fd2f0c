package dev.retcon.cli.console;

import dev.retcon.engine.model.Refusal;
import java.util.function.Supplier;

/** The arguments of a command do not fit its job or its files. The message says what would. */
public final class WrongCall extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public WrongCall(String message) {
        super(message);
    }

    /** Reads the value of an option. What the reader refuses is a wrong call. */
    public static <T> T inOption(String option, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (Refusal doesNotFit) {
            throw new WrongCall(option + ": " + doesNotFit.getMessage());
        }
    }
}
