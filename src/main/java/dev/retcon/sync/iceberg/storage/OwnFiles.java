package dev.retcon.sync.iceberg.storage;

import java.util.regex.Pattern;

/**
 * Tells the files that a sync wrote from those of other engines, which it leaves alone. Some storage accepts only Iceberg's
 * usual names. Each of those has a UUID, so the mark is that UUID's first eight digits.
 */
public final class OwnFiles {
    private static final String MARK = "7e7c0a11";
    private static final Pattern UUID_START = Pattern.compile("\\p{XDigit}{8}(?=(-\\p{XDigit}{4}){3}-\\p{XDigit}{12})");

    private OwnFiles() {}

    /** @param name has a UUID */
    public static String marked(String name) {
        return UUID_START.matcher(name).replaceFirst(MARK);
    }

    public static boolean isMarked(String name) {
        return UUID_START.matcher(name).results().anyMatch(start -> start.group()
                .equals(MARK));
    }

    public static String nameOf(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }
}
