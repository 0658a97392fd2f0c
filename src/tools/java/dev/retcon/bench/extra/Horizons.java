package dev.retcon.bench.extra;

import dev.retcon.bench.Rig;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How large the state stays under a horizon, and how fast a prune is. */
public final class Horizons {
    private static final int KEYS = 1_000_000;
    private static final int KEYS_OF_A_NIGHT = 1_000;
    private static final int KEPT_NIGHTS = 30;
    private static final int FEW_NIGHTS = 60;
    private static final int MANY_NIGHTS = 300;
    private static final int NIGHTS_OF_A_RUN = 60;
    private static final double MOST_GROWTH = 1.2;

    private Horizons() {}

    public static List<Finding> growth(Rig rig) throws Exception {
        return List.of(growth(rig, true), growth(rig, false));
    }

    /** Each night has a prune of its own. A start of Flink takes seconds, so one run carries out those of many nights. */
    private static Finding growth(Rig rig, boolean extracts) throws Exception {
        Nights job = new Nights(rig, extracts);
        Map<Integer, Long> bytes = new HashMap<>();
        for (int night = NIGHTS_OF_A_RUN; night <= MANY_NIGHTS; night += NIGHTS_OF_A_RUN) {
            List<Integer> nights = IntStream.rangeClosed(night - NIGHTS_OF_A_RUN + 1, night)
                    .boxed()
                    .toList();
            load(rig, job, extracts, nights);
            nights.subList(0, nights.size() - 1).forEach(each -> job.prune(each - KEPT_NIGHTS));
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

    /** Each night, one key in ten changes. A feed sends only those, with the night as a column. */
    private static void load(Rig rig, Nights job, boolean extracts, List<Integer> nights) throws IOException {
        List<String> arguments = new ArrayList<>();
        for (int night : nights) {
            List<String> lines = Files.readAllLines(Nights.export(
                    rig,
                    KEYS_OF_A_NIGHT,
                    key -> extracts || night == 1 || (key + night) % 10 == 0,
                    key -> (key + night) / 10));
            if (extracts) {
                arguments.add("--taken=" + night);
            } else {
                lines.replaceAll(line -> line + "," + (line.startsWith("id,") ? "night" : night));
            }
            arguments.add(Files.write(rig.folder().resolve("night-" + night + ".csv"), lines)
                    .toString());
        }
        job.command("load", arguments.toArray(String[]::new));
    }

    /** The prune compacts a tenth of the keys, and removes a version of each. An undo of what no key holds is the idle sweep. */
    public static Finding rate(Rig rig) throws Exception {
        int keys = (int) (KEYS * rig.options().scale()) / 100 * 100;
        Nights job = new Nights(rig, false);
        job.load(Nights.export(rig, keys, key -> true, key -> 0), 1);
        job.load(Nights.export(rig, keys, key -> key % 10 == 0, key -> 1), 2);
        job.run(-1);
        String load = job.load(Nights.export(rig, 1, key -> true, key -> 1), 3);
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
