package dev.retcon.formats;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the stored savepoint of format 2 was made from, so none of it may change. A job at parallelism 2 took in the
 * {@link #inputs}, and then the {@link #doneOrders}. The savepoint is from the barrier that started the sweep of the
 * {@link #sweepingOrder}.
 */
final class Format2 extends StoredTopics {
    static final String JOB = """
            orders: format-2.orders
            transactional_id_prefix: format-2
            tables:
              t:
                key: [id]
                time_type: date
                columns: {id: string, plan: string, seats: long, visit: long%s}
                track_except: [visit]
                prefer: {plan: [billing]}
                inputs:
                  - topic: format-2.crm
                    source: crm
                    time: day
                    sequence: [pos]
                    sequence_wins: 1d
                    future: wait
                    truncate_when: {op: truncate}
                  - {topic: format-2.billing, source: billing, rows: extract}
                  - {topic: format-2.archive, source: archive, rows: full, time: day, until: end}
              contact: {key: [objectId], inputs: [{topic: format-2.hubspot, format: hubspot, object: contact}]}
            """.formatted(wide(", c%d: long"));

    Format2() {
        super("format-2.");
        List.of("crm", "archive", "hubspot").forEach(topic -> createInput(topic, 1));
        createInput("billing", 2);
    }

    /** A hundred columns, each with its number in the pattern. */
    static String wide(String pattern) {
        return IntStream.range(0, 100).mapToObj(pattern::formatted).collect(Collectors.joining());
    }

    void inputs() throws Exception {
        send(
                "crm",
                "{'id':'undone','day':'2025-01-01','plan':'wrong'}",
                "{'id':'swept','day':'2025-01-01','plan':'wrong'}",
                "{'id':'deep','day':'2025-03-01','plan':'wrong'}",
                "{'id':'truncated','day':'2024-01-01','plan':'free'}",
                "{'op':'truncate','day':'2024-01-10'}",
                "{'id':'erased','day':'2025-01-01','plan':'secret'}",
                "{'id':'erased','day':'2998-01-01','plan':'secret'}",
                "{'id':'moved','day':'2025-03-05','pos':900,'plan':'stale'}",
                "{'id':'moved','day':'2025-03-04','pos':1500,'plan':'pro'}",
                "{'id':'both','day':'2025-01-01','plan':'free'}",
                "{'id':'both','day':'2999-01-01','plan':'max'}",
                "{'id':'deep','day':'2025-01-01'" + wide(",'c%1$d':%1$d") + "}");
        for (int visit = 0; visit < 150; visit++) {
            LocalDate day = LocalDate.of(2025, 1, 1).plusDays(visit);
            send(
                    "crm",
                    "{'id':'deep','day':'%s','visit':%d%s}"
                            .formatted(day, visit, visit % 100 == 0 ? ",'plan':'p" + visit + "'" : ""));
        }
        send(
                "archive",
                "{'id':'deep','day':'2025-01-01','end':null,'seats':7}",
                "{'id':'imported','day':'2025-01-01','end':'2025-03-01','plan':'free'}");
        send(
                "hubspot",
                "{'subscriptionType':'contact.propertyChange','objectId':2,'occurredAt':1700000000000,"
                        + "'propertyName':'email','propertyValue':'merged@example.com'}",
                "{'subscriptionType':'contact.merge','primaryObjectId':1,'mergedObjectIds':[2],"
                        + "'occurredAt':1700000001000}");

        extract("2025-02-01", "1", "both", "dropped", "spared", "lacking");
        closeExtract("2025-02-01", 0, 1);
        extract("2025-02-02", "1", "both", "lacking");
        extract("2025-02-02", "many", "spared");
        closeExtract("2025-02-02", 0, 1);
        extract("2025-02-03", "1", "both", "spared");
        closeExtract("2025-02-03", 0);
    }

    /** The erase in the table {@code later} stays in the state, since the job has no such table. */
    void doneOrders() throws Exception {
        undo("named", 0, 0, "{'t':['[\\'undone\\']']}");
        erase("t", "erased");
        erase("later", "imported");
    }

    void sweepingOrder() throws Exception {
        undo("sweeping", 1, 2, "{}");
    }

    void closeExtract(String taken, int... partitions) throws Exception {
        for (int partition : partitions) {
            send(
                    "billing",
                    partition,
                    "any",
                    "{}",
                    Map.of("retcon.taken", taken, "retcon.close", "2", "retcon.load", "nightly"));
        }
    }

    private void extract(String taken, String seats, String... keys) throws Exception {
        for (String key : keys) {
            String row = "{'id':'%s','plan':'paid','seats':'%s'}".formatted(key, seats);
            send("billing", key.length() % 2, key, row, Map.of("retcon.taken", taken));
        }
    }

    private void undo(String id, int first, int last, String visits) throws Exception {
        String order = """
                {'id':'%s','at':%d,'what':'some records','files':[],'visits':%s,'spans':[{'topic':'format-2.crm',\
                'topicId':'earlier','partition':0,'runs':[%d,%d],'since':%2$d,'until':%2$d,'unstamped':false}]}""";
        send("orders", 0, "undo/" + id, order.formatted(id, ARRIVAL, visits, first, last), Map.of());
    }

    private void erase(String table, String key) throws Exception {
        String order = "{'id':'%s','at':%d,'table':'%s','keys':['[\\'%1$s\\']'],'time':%d,'nanos':0,'merged':false}";
        long until = LocalDate.of(2025, 3, 1).toEpochDay();
        send("orders", 0, "erase/" + key, order.formatted(key, ARRIVAL, table, until), Map.of());
    }
}
