package dev.retcon.init;

import java.util.HashSet;
import java.util.Set;

/**
 * Tells whether a value comes twice in one file, however long that is. It remembers the values whose hashes end in some
 * number of zeros, and asks for one more zero whenever those are too many. So it may miss repeats that are rare.
 */
final class Repeats {
    private static final int MOST_VALUES = 1_024;

    private final Set<Long> remembered = new HashSet<>();
    private long mask;
    private boolean found;

    void startFile() {
        remembered.clear();
        mask = 0;
    }

    void see(long hash) {
        if (!found && (hash & mask) == 0) {
            found = !remembered.add(hash);
            if (remembered.size() > MOST_VALUES) {
                mask = 2 * mask + 1;
                remembered.removeIf(each -> (each & mask) != 0);
            }
        }
    }

    boolean found() {
        return found;
    }
}
