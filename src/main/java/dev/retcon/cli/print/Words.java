package dev.retcon.cli.print;

import dev.retcon.commit.RunCounts;
import java.util.Locale;

/** Numbers for people. */
public final class Words {
    private Words() {}

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** {@code 1 record}, {@code 1,200 records}. */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String counts(RunCounts run) {
        return count(run.read(), "record") + " read, " + number(run.skipped()) + " skipped, " + number(run.rejected())
                + " rejected, " + number(run.written()) + " written";
    }
}
