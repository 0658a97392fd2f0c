package dev.retcon.read.known;

import dev.retcon.engine.model.Literal;
import java.util.Objects;

/**
 * One column of one key has another value over a span than it was once known to have.
 *
 * @param column or {@link #ROW}
 * @param write what brought the new value
 */
public record Restatement(long from, long to, String column, Literal before, Literal after, Statement.Write write) {
    /** Stands for a column that says whether the key had a row at all. */
    public static final String ROW = "(row)";

    static final Literal PRESENT = Literal.ofText("present");
    static final Literal ABSENT = Literal.ofText("absent");

    boolean goesOnIn(Restatement next) {
        return to == next.from
                && before.equals(next.before)
                && after.equals(next.after)
                && Objects.equals(write.cause(), next.write.cause());
    }

    Restatement until(long end) {
        return new Restatement(from, end, column, before, after, write);
    }
}
