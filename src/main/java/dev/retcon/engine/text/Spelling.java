package dev.retcon.engine.text;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that was probably meant. Case does not count. */
public final class Spelling {
    private Spelling() {}

    /** The nearest of some names, of which there must be one. */
    public static String nearest(String typed, Collection<String> names) {
        return Collections.min(names, Comparator.comparingInt(name -> distance(typed, name)));
    }

    /** Whether the one could be a slip for the other. */
    public static boolean isClose(String typed, String name) {
        return distance(typed, name) <= Math.max(2, name.length() / 3);
    }

    private static int distance(String one, String other) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
    }
}
