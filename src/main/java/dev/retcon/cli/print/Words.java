package dev.retcon.cli.print;

import dev.retcon.job.progress.RunCounts;
import java.time.Duration;
import java.util.Locale;
import org.apache.commons.lang3.time.DurationFormatUtils;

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

    /** {@code 40 seconds}, {@code 2 hours 5 minutes}. */
    public static String duration(Duration time) {
        return DurationFormatUtils.formatDurationWords(time.toMillis(), true, true);
    }

    public static String counts(RunCounts run) {
        return count(run.read(), "record") + " read, " + number(run.skipped()) + " skipped, " + number(run.rejected())
                + " rejected, " + number(run.written()) + " written";
    }
}
