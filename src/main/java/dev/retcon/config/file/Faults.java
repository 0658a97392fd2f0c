package dev.retcon.config.file;

import dev.retcon.config.InvalidJobFile;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;

/** What is wrong with one job file. Reading goes on after a fault, so that its author sees them all at once. */
final class Faults {
    private record Fault(int line, String message) {}

    private final String fileName;
    private final Set<Fault> found = new LinkedHashSet<>();

    Faults(String fileName) {
        this.fileName = fileName;
    }

    void add(int line, String message) {
        found.add(new Fault(line, message));
    }

    /** For a fault after which nothing more can be read. */
    InvalidJobFile fatal(int line, String message) {
        add(line, message);
        return report();
    }

    void throwIfAny() {
        if (!found.isEmpty()) {
            throw report();
        }
    }

    private InvalidJobFile report() {
        StringBuilder text = new StringBuilder(fileName);
        text.append(found.size() == 1 ? " has a fault:" : " has " + found.size() + " faults:");
        found.stream().sorted(Comparator.comparingInt(Fault::line)).forEach(fault -> text.append("\n  line ")
                .append(fault.line())
                .append(": ")
                .append(fault.message().replaceAll("\\p{Cc}", "?")));
        return new InvalidJobFile(text.toString());
    }
}
