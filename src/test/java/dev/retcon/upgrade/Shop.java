package dev.retcon.upgrade;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The job and the records of an upgrade. Both releases read those of {@code account} alike. The table {@code corrected}
 * has records that release 0.1.0 got wrong. Apostrophes stand for quotes.
 */
final class Shop {
    static final int KEYS = 400;
    static final int DEEP_KEYS = 50;

    /** Starts each address of the keys that get erased. */
    static final String SECRET = "secret-";

    /** In the middle of the deep keys' logs, and after the erases that records bring. */
    static final String HORIZON = "2025-01-03T12:30:00.000000Z";

    /** The keys from here on come from {@link #SECOND_INPUT}. */
    static final int PARTNERS = 5_000;

    static final int ERASED_BY_COMMAND = 7;
    static final int ERASED_LAST = 11;

    static final String EXTRACTS_AND_PLANS = """
              - {topic: account.extracts, rows: extract}
              - {topic: account.plans, rows: partial, time: at, future: wait}
        """;

    /** It stores the records of erased keys under other keys. */
    static final String SECOND_INPUT =
            "      - {topic: account.contacts, rows: partial, time: at, fields: {id: partner}}\n";

    /** One takes the same keys, and for the other the erased values are keys. */
    static final String NEW_TABLES = """
          contact: {key: [id], columns: {id: long, email: string}, inputs: [{topic: account.contacts, time: at}]}
          address: {key: [email], columns: {email: string, id: long}, inputs: [{topic: account.contacts, time: at}]}
        """;

    private static final int DEPTH = 180;
    private static final long START = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();
    private static final long HOUR = 3_600_000;
    private static final String JOB = """
            name: shop
            target_lag: 2s
            tables:
              corrected:
                key: [id]
                columns: &columns {id: long, plan: string, visits: long, email: string%s}
                inputs:
                  - {topic: corrected.history, rows: full, time: since, until: until}
                  - {topic: corrected.log, format: debezium}
              account:
                key: [id]
                columns: *columns
                track_except: [visits]
                inputs:
                  - {topic: account.history, rows: full, time: since, until: until}
                  - {topic: account.log, format: debezium}
                  - {topic: account.patches, rows: partial, time: at, erase_when: {op: erase}}
                  - {topic: account.contacts, rows: partial, time: at}
            """.formatted(wide(", c%d: long"));

    private Shop() {}

    static String job() {
        return JOB;
    }

    /** Joins versions, and gives every row further columns. */
    static String edited(String job) {
        return job.replace("track_except: [visits]", "track_except: [visits, email]\n    add_columns: [_changed]");
    }

    static boolean isErased(int id) {
        return isErasedByRecord(id) || (!Release.isFirst() && (id == ERASED_BY_COMMAND || id == ERASED_LAST));
    }

    /** From before every erase. */
    static List<String> contacts() {
        return each(KEYS, id -> "{'id':%d,'at':%d,'email':'%s%1$d','partner':%d}"
                .formatted(id, START + 10 * HOUR, isErased(id) ? SECRET : "public-", PARTNERS + id));
    }

    /** A change of one key's plan. */
    static String plan(int id, Instant at) {
        return "{'id':%d,'at':'%s','plan':'announced'}".formatted(id, at);
    }

    /** Does what an erase by command does at present. */
    static String erase(int id) {
        return "{'id':%d,'at':'%s','op':'erase'}".formatted(id, Instant.now());
    }

    /** Three rows of each key in 2024. A gap follows the first, and the last is open for every other key. */
    static List<String> history() {
        List<String> rows = new ArrayList<>();
        for (int id = 0; id < KEYS; id++) {
            rows.add(imported(id, "trial", "'2024-01-01'", "'2024-02-01'"));
            rows.add(imported(id, "free", "'2024-03-01'", "'2024-06-01'"));
            rows.add(imported(id, "pro", "'2024-06-01'", id % 2 == 0 ? "null" : "'2024-09-01'"));
        }
        return rows;
    }

    /** Every third change of the deep keys. So the three parts share each page, and many a millisecond. */
    static List<String> log(int part) {
        List<String> events = new ArrayList<>();
        for (int step = part; step < DEPTH; step += 3) {
            for (int id = 0; id < DEEP_KEYS; id++) {
                String row = row(id, "p" + (id + step) / 20, step);
                long time = START + step / 2 * HOUR;
                events.add(
                        (id + step) % 70 == 0
                                ? debezium("d", "{'id':" + id + "}", null, time, step)
                                : debezium("u", null, row, time, step));
            }
        }
        return events;
    }

    /** Last in the log, and dated before changes that the old release stored. */
    static List<String> backdated() {
        return each(DEEP_KEYS, id -> debezium("u", null, row(id, "last", 0), START + 80 * HOUR, DEPTH));
    }

    /** A few keys are erased up to the middle of their log, and the others get an address there. */
    static List<String> patches(String email, int minute) {
        return each(KEYS, id -> "{'id':%d,'at':%d,%s}"
                .formatted(
                        id,
                        START + 40 * HOUR + minute * 60_000L,
                        isErasedByRecord(id) && minute == 1 ? "'op':'erase'" : "'email':'" + email + "'"));
    }

    static List<String> extract(int lackingEvery) {
        return IntStream.range(0, KEYS)
                .filter(id -> id % lackingEvery != 0)
                .mapToObj(id -> row(id, "exported", 0))
                .toList();
    }

    static List<String> overlappingHistory() {
        return List.of(imported(1, "free", "'2024-01-01'", "'2024-06-01'"), imported(1, "pro", "'2024-03-01'", "null"));
    }

    /** A truncate, a delete that is dated before the change that it follows, and a changed key. */
    static List<String> misreadLog() {
        return List.of(
                debezium("c", null, row(2, "truncated", 0), START, 1),
                debezium("t", null, null, START + HOUR, 2),
                debezium("c", null, row(3, "deleted", 0), START + 3 * HOUR, 3),
                debezium("d", "{'id':3}", null, START + 2 * HOUR, 4),
                debezium("c", null, row(4, "renumbered", 0), START + 4 * HOUR, 5),
                debezium("u", "{'id':4}", row(5, "renumbered", 0), START + 5 * HOUR, 6));
    }

    private static boolean isErasedByRecord(int id) {
        return id % 40 == 0;
    }

    private static String imported(int id, String plan, String since, String until) {
        return row(id, plan, 0).replace("}", ",'since':" + since + ",'until':" + until + "}");
    }

    private static String debezium(String op, String before, String after, long time, int lsn) {
        return "{'op':'%s','before':%s,'after':%s,'source':{'connector':'postgresql','ts_ms':%d,'lsn':%d}}"
                .formatted(op, before, after, time, 1_000 + lsn);
    }

    private static String row(int id, String plan, int visits) {
        return "{'id':%d,'plan':'%s','visits':%d%s}".formatted(id, plan, visits, wide(",'c%1$d':%1$d"));
    }

    private static String wide(String pattern) {
        return IntStream.range(0, 20).mapToObj(pattern::formatted).collect(Collectors.joining());
    }

    private static List<String> each(int keys, IntFunction<String> record) {
        return IntStream.range(0, keys).mapToObj(record).toList();
    }
}
