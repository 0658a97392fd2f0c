package dev.retcon.read;

import java.util.Locale;
import java.util.function.Consumer;

/** Counts the records of a long read, and now and then says how far it is. */
public final class ReadProgress {
    private static final int RECORDS_BETWEEN_LINES = 50_000;

    private final Consumer<String> out;
    private long records;

    public ReadProgress(Consumer<String> out) {
        this.out = out;
    }

    public void count(String topic) {
        if (++records % RECORDS_BETWEEN_LINES == 0) {
            out.accept(String.format(Locale.ROOT, "Reading %s: %,d records", topic, records));
        }
    }

    public long records() {
        return records;
    }
}
