package dev.retcon.chaos;

import java.io.PrintStream;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The counts of a round. */
final class Tally {
    private final Map<Fault, Integer> faults = new EnumMap<>(Fault.class);
    private final Map<Fault, Integer> inMidSweep = new EnumMap<>(Fault.class);
    private final Map<String, Long> others = new LinkedHashMap<>();

    void add(Fault fault, boolean hasHitASweep) {
        faults.merge(fault, 1, Integer::sum);
        inMidSweep.merge(fault, hasHitASweep ? 1 : 0, Integer::sum);
    }

    void add(String what, long count) {
        others.merge(what, count, Long::sum);
    }

    int faults() {
        return sum(faults);
    }

    /** As a table in Markdown. */
    void print(PrintStream out) {
        out.println("| What | Count | In mid-sweep |");
        out.println("|---|--:|--:|");
        faults.forEach((fault, count) -> out.printf("| %s | %d | %d |%n", fault, count, inMidSweep.get(fault)));
        out.printf("| all faults | %d | %d |%n", faults(), sum(inMidSweep));
        others.forEach((what, count) -> out.printf(Locale.ROOT, "| %s | %,d | |%n", what, count));
    }

    private static int sum(Map<Fault, Integer> counts) {
        return counts.values().stream().mapToInt(count -> count).sum();
    }
}
