package dev.retcon.engine.text;

import java.util.Collection;

/** When two spellings are one name: {@code first_name}, {@code First Name} and {@code FirstName}. */
public final class Names {
    private Names() {}

    /**
     * Whether they differ at most in case, spaces, {@code _} and {@code -}. An underscore at the start does count,
     * because tools mark their own fields with it: {@code __deleted} is not the user's {@code deleted}.
     */
    public static boolean alike(String one, String other) {
        int i = nextLetter(one, 0);
        int j = nextLetter(other, 0);
        while (i < one.length() && j < other.length() && one.regionMatches(true, i, other, j, 1)) {
            i = nextLetter(one, i + 1);
            j = nextLetter(other, j + 1);
        }
        return i == one.length() && j == other.length() && one.startsWith("_") == other.startsWith("_");
    }

    /** The column that a user means by this name; failing that, the name. */
    public static String spelling(String name, Collection<String> columns) {
        return columns.contains(name)
                ? name
                : columns.stream()
                        .filter(column -> alike(column, name))
                        .findFirst()
                        .orElse(name.strip());
    }

    private static int nextLetter(String name, int from) {
        int at = from;
        while (at < name.length() && isGap(name.charAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isGap(char c) {
        return c <= ' ' || c == '_' || c == '-' || (c > 0x7F && Character.isSpaceChar(c));
    }
}
