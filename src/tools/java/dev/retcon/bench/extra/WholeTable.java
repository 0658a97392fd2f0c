package dev.retcon.bench.extra;

import dev.retcon.bench.Rig;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What concerns keys that no record names: extracts with their deletes, and undos. Each run must write just what differs. */
public final class WholeTable {
    private static final int KEYS = 1_000_000;
    private static final int KEYS_OF_A_MONTH = 20_000;
    private static final int NIGHTS = 30;
    private static final int WRONG_ROWS = 1_000;
    private static final int MOST_BYTES_A_ROW = 32;

    /** Records in the three outputs, when a key is new, changes or ends. */
    private static final int NEW = 3;

    private static final int CHANGED = 6;
    private static final int ENDED = 4;

    private WholeTable() {}

    /** The second night changes one key in a hundred, and lacks another. */
    public static List<Finding> measure(Rig rig) throws Exception {
        int keys = (int) (KEYS * rig.options().scale()) / 100 * 100;
        Nights full = new Nights(rig, false);
        Nights extracts = new Nights(rig, true);
        Path first = Nights.export(rig, keys, key -> true, key -> 0);
        for (Nights job : List.of(full, extracts)) {
            job.load(first, 1);
            job.run((long) NEW * keys);
        }
        Path second = Nights.export(rig, keys, key -> key % 100 != 1, key -> key % 100 == 0 ? 1 : 0);
        full.load(second, 2);
        double ofFull = full.run(CHANGED * keys / 100L);
        full.deleteTopics();
        extracts.load(second, 2);
        double ofExtract = extracts.run((CHANGED + ENDED) * keys / 100L);

        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.judged(
                Report.text("An extract of %,d keys with its deletes, against `rows: full`", keys),
                Report.text("%.1f s against %.1f s: %.2f", ofExtract, ofFull, ofExtract / ofFull),
                "at most 2",
                ofExtract <= 2 * ofFull));
        findings.add(undo(rig, extracts, keys));
        extracts.deleteTopics();
        return findings;
    }

    public static Finding month(Rig rig) throws Exception {
        Nights job = new Nights(rig, true);
        long first = 0;
        for (int night = 1; night <= NIGHTS; night++) {
            int last = night;
            job.load(
                    Nights.export(rig, KEYS_OF_A_MONTH, key -> true, key -> key % 100 > 1 && key % 100 <= last ? 1 : 0),
                    night);
            job.run(night == 1 ? NEW * KEYS_OF_A_MONTH : CHANGED * KEYS_OF_A_MONTH / 100);
            first = night == 1 ? job.stateBytes() : first;
        }
        long bytes = job.stateBytes();
        job.deleteTopics();
        double each = (double) (bytes - first) / (NIGHTS - 1) / KEYS_OF_A_MONTH;
        return Finding.judged(
                Report.text(
                        "State after %d nights of %,d rows, of which 1%% change each time", NIGHTS, KEYS_OF_A_MONTH),
                Report.text(
                        "%.1f MB, from %.1f MB after the first: %.0f bytes for each further row",
                        bytes / 1e6, first / 1e6, each),
                "at most " + MOST_BYTES_A_ROW,
                each <= MOST_BYTES_A_ROW);
    }

    /** The same wrong rows are taken back while the input holds them, and once it no longer does. */
    private static Finding undo(Rig rig, Nights job, int keys) throws Exception {
        Path wrong = Nights.export(rig, 100 * WRONG_ROWS, key -> key % 100 == 2 && key < keys, key -> 2);
        long written = (long) CHANGED * Math.min(WRONG_ROWS, keys / 100);
        double[] seconds = new double[2];
        double loaded = 0;
        for (int expired = 0; expired < 2; expired++) {
            String load = job.load(wrong, 3, "--more");
            loaded = job.run(written);
            if (expired == 1) {
                rig.broker().empty(job.topic());
            }
            job.command("undo", "--load", load, "--write");
            seconds[expired] = job.run(written);
        }
        return Finding.reported(
                Report.text("`run --once` for an undo of %,d rows among %,d keys", WRONG_ROWS, keys),
                Report.text(
                        "%.1f s, where reading them took %.1f s. Once they have expired, %.1f s: %,.0f keys/s in the sweep",
                        seconds[0], loaded, seconds[1], keys / (seconds[1] - seconds[0])));
    }
}
