package dev.retcon.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.reference.Json;
import dev.retcon.testkit.TestBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What the stored savepoint of format 3 was made from, so none of it may change. A job at parallelism 2 ran three times:
 *
 * <ol>
 *   <li>It took in the {@link #inputs} under {@link #FIRST_JOB}.
 *   <li>It gained the {@link #HEIRS}, and carried out these orders of 2 June 2025: a prune of {@code t} before 4, an undo of
 *       the key {@code undone}, and erases without a time of {@code erased}, {@code blocked}, {@code lifted} and the item
 *       {@code e}. Those of {@code blocked} and {@code lifted} were blocks, and the second was lifted.
 *   <li>It started under {@link #JOB}, which edits {@code many}, with an order to prune that table before 3. The savepoint
 *       is from the middle of the sweep for both.
 * </ol>
 *
 * <p>The files beside the savepoint hold what the orders topic and the commits topic had then.
 */
final class Format3 extends StoredTopics {
    static final int MANY = 100;

    static final String FIRST_JOB = """
            orders: format-3.orders
            commits: format-3.commits
            transactional_id_prefix: format-3
            tables:
              t:
                key: [id]
                time_type: number
                columns: {id: string, plan: string, seats: long, visit: long, owner: string}
                track_except: [visit]
                keep_first: [owner]
                keep_when: {plan: {not: hidden}}
                add_columns: [_changed, _end_reason, _merged_into]
                outputs: &history [{rows: history}]
                inputs:
                  - topic: format-3.crm
                    source: crm
                    time: at
                    merged_into: master
                    delete_when: {op: delete}
                    erase_when: {op: erase}
                  - {topic: format-3.billing, source: crm, time: at, rows: full, include: [seats]}
                  - {topic: format-3.archive, source: archive, time: at, sequence: [seq], rows: full, until: end}
                  - topic: format-3.quiet
                    source: crm
                    time: at
                    pivot: {name: field, value: to}
                    null_values: ["#N/A"]
                    fields: {plan: {from: Plan, apply: [trim, sort], map: {Premium: gold}, null_values: [none], nulls: ignore}}
              seen:
                key: [id]
                time_type: number
                valid_to: last_seen
                outputs: *history
                inputs: [{topic: format-3.archive, time: at, sequence: [seq], rows: full, until: end}]
              stock:
                key: [shop, item]
                time_type: date
                outputs: *history
                inputs:
                  - {topic: format-3.stock, time: day, rows: extract, scope: [shop]}
                  - {topic: format-3.still, time: day, time_format: [d/M/yyyy, yyyyMMdd], rows: full, until: end, until_plus: 1d}
              many: {key: [id], time_type: number, outputs: *history, inputs: [{topic: format-3.many, time: at}]}
            """;

    /** One inherits the erases of {@code t} as its own. The other has other keys, and inherits places in the log. */
    static final String HEIRS = """
              copy:
                key: [id]
                time_type: number
                columns: &owned {id: string, owner: string}
                outputs: *history
                inputs: &owners [{topic: format-3.crm, time: at, only_when: {owner: {not: null}}}]
              owners: {key: [owner], time_type: number, columns: *owned, outputs: *history, inputs: *owners}
            """;

    static final String JOB = FIRST_JOB.replace("many: {", "many: {track_except: [note], ") + HEIRS;

    Format3() {
        super("format-3.");
        List.of("crm", "billing", "archive", "quiet", "stock", "still", "many").forEach(topic -> createInput(topic, 1));
        TestBroker.shared().createTopic("format-3.commits", 1, Map.of("cleanup.policy", "compact"));
    }

    void inputs() throws Exception {
        send(
                "crm",
                "{'id':'undone','at':10,'plan':'wrong'}",
                "{'id':'deep','at':1,'plan':'a','owner':'ann'}",
                "{'id':'deep','at':2,'plan':'b','owner':'bob'}",
                "{'id':'deep','at':3,'owner':'cy'}",
                "{'id':'deep','at':100,'plan':'c','owner':'dee'}",
                "{'id':'merged','at':10,'plan':'a'}",
                "{'id':'deleted','at':10,'plan':'a'}",
                "{'id':'deleted','at':20,'op':'delete'}",
                "{'id':'hidden','at':10,'plan':'a'}",
                "{'id':'hidden','at':20,'plan':'hidden'}",
                "{'id':'billed','at':10,'plan':'a'}",
                "{'id':'erased','at':10,'owner':'secret'}",
                "{'id':'blocked','at':10,'owner':'secret'}",
                "{'id':'lifted','at':10,'owner':'secret'}",
                "{'id':'forgotten','at':10,'owner':'secret'}",
                "{'id':'forgotten','at':20,'op':'erase'}");
        // Enough for several pages, whose starts then hold an imported row and the end of a merged key.
        for (int at = 20; at < 200; at++) {
            send(
                    "crm",
                    "{'id':'deep','at':%d,'visit':%1$d}".formatted(at),
                    "{'id':'merged','at':%d,'master':'winner'}".formatted(at));
        }
        send("billing", "{'id':'billed','at':20,'seats':3}");
        send(
                "archive",
                "{'id':'deep','at':5,'end':120,'seq':2,'seats':7}",
                "{'id':'imported','at':10,'end':30,'seq':1,'plan':'a'}",
                "{'id':'imported','at':10,'end':20,'seq':3,'plan':'a'}");
        for (int key = 0; key < MANY; key++) {
            for (String change : List.of("1,'plan':'a','note':'x'", "2,'plan':'b'", "5,'note':'y'", "9,'plan':'c'")) {
                send("many", "{'id':'k" + key + "','at':" + change + "}");
            }
        }

        extract("2025-02-01", "north a", "north b", "north e", "south a");
        closeExtract("2025-02-01");
        extract("2025-02-02", "north a");
        closeExtract("2025-02-02");
        extract("2025-02-03", "south z");
    }

    /** Fills the orders topic and the commits topic. Tombstones take the offsets that transactions had used. */
    void ownRecords(StoredSavepoint savepoint) throws Exception {
        for (String topic : List.of("orders", "commits")) {
            long next = 0;
            for (String line : Files.readAllLines(Path.of(savepoint.path(), topic + ".jsonl"))) {
                JsonNode record = Json.parse(line);
                while (next++ < record.path("offset").asLong()) {
                    sendAsItIs(topic, 0, "gap", null, Map.of());
                }
                sendAsItIs(
                        topic,
                        0,
                        record.path("key").asText(),
                        record.path("value").asText().getBytes(ISO_8859_1),
                        Map.of());
            }
        }
    }

    /** @param items each a shop and an item */
    void extract(String taken, String... items) throws Exception {
        for (String item : items) {
            String row = "{'shop':'%s','item':'%s','day':'2025-01-01'}".formatted((Object[]) item.split(" "));
            send("stock", 0, item, row, Map.of("retcon.taken", taken));
        }
    }

    void closeExtract(String taken) throws Exception {
        send("stock", 0, "any", "{}", Map.of("retcon.taken", taken, "retcon.close", "1", "retcon.load", "nightly"));
    }
}
