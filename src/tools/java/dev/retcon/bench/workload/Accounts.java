package dev.retcon.bench.workload;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;

/** Invented Salesforce accounts, whose changes are Change Data Capture events as CometD delivers them. */
final class Accounts implements Population {
    static final String ID = "\"recordIds\":[\"";
    static final String TIME = "\"commitTimestamp\":";

    private static final int FIELDS = AccountField.ALL.size();
    private static final String EVENT = """
            {"schema":"IeRuaY6cbI_HsV8Rv1Mc5g","payload":{"ChangeEventHeader":{"entityName":"Account",\
            "recordIds":["%s"],"changeType":"%s","changeOrigin":"com/salesforce/api/rest/60.0",\
            "transactionKey":"%s","sequenceNumber":1,"commitTimestamp":%s,"commitNumber":%s,"commitUser":"%s",\
            "changedFields":[%s]},%s},"event":{"replayId":%s}}""";
    private static final long FIRST_COMMIT = 11_000_000_000_000L;

    private final SplittableRandom random;
    private final int[] steps;
    private final short[] revisions;
    private int happened;

    Accounts(int count, SplittableRandom random) {
        this.random = random;
        this.steps = new int[count];
        this.revisions = new short[count * FIELDS];
    }

    /** Of 18 characters, of which the first three say what kind of record it is. */
    static String id(String prefix, int number) {
        return prefix + (100_000_000_000L + number) + "AAA";
    }

    @Override
    public int steps(int account) {
        return steps[account];
    }

    /** An account is created whole, and each update changes two fields. */
    @Override
    public Event next(int account) {
        int number = happened++;
        boolean creates = steps[account]++ == 0;
        int[] fields = creates ? IntStream.range(0, FIELDS).toArray() : twoFields();
        StringJoiner changed = new StringJoiner(",");
        if (!creates) {
            for (int field : fields) {
                revisions[account * FIELDS + field]++;
                changed.add('"' + AccountField.ALL.get(field).path() + '"');
            }
        }
        String id = id("001", account);
        String json = EVENT.formatted(
                id,
                creates ? "CREATE" : "UPDATE",
                new UUID(random.nextLong(), random.nextLong()),
                Event.timeOf(number),
                FIRST_COMMIT + number,
                id("005", random.nextInt(5000)),
                changed,
                members(account, fields),
                number);
        return new Event(number, id, json);
    }

    private int[] twoFields() {
        int first = random.nextInt(FIELDS);
        return new int[] {first, (first + random.nextInt(1, FIELDS)) % FIELDS};
    }

    /** Salesforce leaves out what is null, and nests the parts of an address. */
    private String members(int account, int[] fields) {
        StringJoiner members = new StringJoiner(",");
        Map<String, StringJoiner> addresses = new LinkedHashMap<>();
        for (int index : fields) {
            AccountField field = AccountField.ALL.get(index);
            int place = account * FIELDS + index;
            String value = field.json(place, revisions[place]);
            if (value != null) {
                StringJoiner parent = field.address().isEmpty()
                        ? members
                        : addresses.computeIfAbsent(field.address(), first -> new StringJoiner(","));
                parent.add('"' + field.name() + "\":" + value);
            }
        }
        addresses.forEach((address, parts) -> members.add('"' + address + "Address\":{" + parts + "}"));
        return members.toString();
    }
}
