package dev.retcon.cli.console;

import dev.retcon.config.file.Values;
import dev.retcon.engine.model.Refusal;
import java.time.Duration;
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

    /** Reads an option's length of time, which is written as in a job file. */
    public static Duration durationIn(String option, String text) {
        Duration duration = Values.duration(text);
        if (duration == null) {
            throw new WrongCall(option + " needs a number with a unit, such as 30s, 5m, 2h or 730d.");
        }
        return duration;
    }
}
