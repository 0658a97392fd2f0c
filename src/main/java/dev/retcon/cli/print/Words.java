package dev.retcon.cli.print;

import dev.retcon.engine.model.Key;
import dev.retcon.job.progress.RunCounts;
import java.time.Duration;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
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

    /** How many they are, and the first few. */
    static String keys(Collection<Key> keys) {
        return count(keys.size(), "key") + examples(keys);
    }

    public static String key(Key key) {
        return key.json().substring(1, key.json().length() - 1);
    }

    /** In brackets after a space; empty if there are none. */
    static String examples(Collection<Key> keys) {
        int most = 5;
        String some = keys.stream().limit(most).map(Words::key).collect(Collectors.joining("; "));
        return keys.isEmpty() ? "" : " (" + some + (keys.size() > most ? "; ..." : "") + ")";
    }

    public static String given(String order) {
        return "Gave the order " + order
                + ". A running job carries it out now, and a stopped one at its next run. `retcon status` says when it is done.";
    }
}
