package dev.retcon.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How large the state stays under a horizon, and how fast a prune is. */
final class Horizons {
    private static final int KEYS = 1_000_000;
    private static final int KEYS_OF_A_NIGHT = 2_000;
    private static final int KEPT_NIGHTS = 30;
    private static final int FEW_NIGHTS = 60;
    private static final int MANY_NIGHTS = 300;
    private static final int NIGHTS_OF_A_RUN = 30;
    private static final double MOST_GROWTH = 1.2;

    private Horizons() {}

    static List<Finding> measure(Rig rig) throws Exception {
        return List.of(growth(rig, true), growth(rig, false), rate(rig));
    }

    /** Each night has a prune of its own. A start of Flink takes seconds, so one run carries out those of many nights. */
    private static Finding growth(Rig rig, boolean extracts) throws Exception {
        Nights job = new Nights(rig, extracts);
        Map<Integer, Long> bytes = new HashMap<>();
        for (int night = 1; night <= MANY_NIGHTS; night++) {
            int tonight = night;
            // Each night, one key in ten changes. A feed sends only those.
            job.load(
                    Nights.export(
                            rig,
                            KEYS_OF_A_NIGHT,
                            key -> extracts || tonight == 1 || (key + tonight) % 10 == 0,
                            key -> (key + tonight) / 10),
                    night);
            if (night % NIGHTS_OF_A_RUN != 0) {
                job.prune(night - KEPT_NIGHTS);
                continue;
            }
            job.command("prune", "--before=" + (night - KEPT_NIGHTS), "--write");
            job.run(-1);
            if (night == FEW_NIGHTS || night == MANY_NIGHTS) {
                bytes.put(night, job.compactedStateBytes());
            }
        }
        job.deleteTopics();
        double growth = (double) bytes.get(MANY_NIGHTS) / bytes.get(FEW_NIGHTS);
        return Finding.judged(
                Report.text(
                        "Compacted state of %s under a horizon of %d nights, after %d against %d",
                        extracts ? "extracts" : "a feed", KEPT_NIGHTS, MANY_NIGHTS, FEW_NIGHTS),
                Report.text(
                        "%.2f MB against %.2f MB: %.2f",
                        bytes.get(MANY_NIGHTS) / 1e6, bytes.get(FEW_NIGHTS) / 1e6, growth),
                "at most " + MOST_GROWTH,
                growth <= MOST_GROWTH);
    }

    /** The prune compacts a tenth of the keys, and removes a version of each. An undo of what no key holds is the idle sweep. */
    private static Finding rate(Rig rig) throws Exception {
        int keys = (int) (KEYS * rig.options().scale()) / 100 * 100;
        Nights job = new Nights(rig, false);
        job.load(Nights.export(rig, keys, key -> true, key -> 0), 1);
        job.load(Nights.export(rig, keys, key -> key % 10 == 0, key -> 1), 2);
        String load = job.load(Nights.export(rig, 1, key -> true, key -> 1), 3);
        job.run(-1);
        double start = job.run(0);
        rig.broker().empty(job.topic());
        job.command("undo", "--load", load, "--write");
        double idle = job.run(0) - start;
        job.prune(2);
        double pruning = job.run(3L * keys / 10) - start;
        job.deleteTopics();
        return Finding.judged(
                Report.text("A prune of %,d keys, against a sweep that changes nothing", keys),
                Report.text("%,.0f against %,.0f keys/s: %.2f", keys / pruning, keys / idle, idle / pruning),
                "at least 0.5",
                idle / pruning >= 0.5);
    }
}
