package dev.retcon.config;

import java.util.Collection;
import java.util.Locale;

/** Finds the name that was probably meant. */
public final class Spelling {
    private Spelling() {}

    /** The nearest of some names, of which there must be one. */
    public static String nearest(String typed, Collection<String> names) {
        String nearest = names.iterator().next();
        for (String name : names) {
            if (distance(typed, name) < distance(typed, nearest)) {
                nearest = name;
            }
        }
        return nearest;
    }

    /** Whether the one could be a slip for the other. */
    static boolean isClose(String typed, String name) {
        return distance(typed, name) <= Math.max(2, name.length() / 3);
    }

    /** How many characters must be added, dropped or replaced. Case does not count. */
    private static int distance(String first, String second) {
        String from = first.toLowerCase(Locale.ROOT);
        String to = second.toLowerCase(Locale.ROOT);
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
