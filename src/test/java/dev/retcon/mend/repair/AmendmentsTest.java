package dev.retcon.mend.repair;

import static dev.retcon.output.Tables.C1;
import static dev.retcon.output.Tables.json;
import static dev.retcon.output.Tables.row;
import static dev.retcon.output.Tables.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.mend.repair.Amendments.Entry;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import dev.retcon.output.Tables;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AmendmentsTest {
    private final Table plain = table("key: [id], time_type: number, names: {is_current: null, version_id: null}");
    private final Amendments history = new Amendments(plain, plain.outputs().get(0));
    private final Amendments log = new Amendments(plain, plain.outputs().get(1));

    @ParameterizedTest
    @ValueSource(strings = {"", ", schema: connect"})
    void entriesAreWhatTheJobWritesAndWhatItsLogReplaysTo(String schema) {
        Table table = table("key: [day, n], columns: {day: date, n: decimal, j: json}, time_type: date, outputs: ["
                + "{topic: h, rows: history, style: upsert" + schema + "}, {topic: l, rows: history, style: retract"
                + schema + "}, {topic: c, rows: current, style: upsert" + schema + "}]");
        Key key = new Key(json("['2025-03-26',1.5]"));
        Row row = row("j", "{'a':[1.25,null,'é\\n']}");
        Version version = new Version(row, 9, null, true, null, null, null);
        Tables out = new Tables();
        out.writer(table).apply(key).history(null, version, Tables.CHANGE);
        out.writer(table).apply(key).current(null, row, Tables.CHANGE);
        List<Amendments> outputs = table.outputs().stream()
                .map(output -> new Amendments(table, output))
                .toList();

        assertHolds(
                out.records.get(0),
                outputs.get(1).replay(key, out.records.get(1).value()));
        assertHolds(out.records.get(0), outputs.get(0).entryOf(key, version));
        assertHolds(out.records.get(0), outputs.get(1).entryOf(key, version));
        assertHolds(out.records.get(2), outputs.get(2).entryOf(key, version));
        assertThat(amended(
                        outputs.get(1),
                        key,
                        new Entry(new byte[0], null),
                        out.records.get(0).value(),
                        false))
                .containsExactly(Tables.shown(out.records.get(1)).replace("'INSERT'", "'DELETE'"));
        for (int i = 0; i < 3; i++) {
            assertThat(outputs.get(i).keyOf(out.records.get(i).key())).isEqualTo(key);
            assertThat(outputs.get(i).entity(key)).isEqualTo(out.records.get(i).entity());
        }
    }

    @Test
    void takesBackExactlyWhatIsStored() {
        byte[] before = bytes("{'id':'c1','old':1.50,'valid_from':1,'valid_to':2}");
        Entry after = log.entryOf(C1, new Version(row("a", "1"), 1, null, true, null, null, null));

        assertThat(amended(log, C1, after, before, false))
                .containsExactly(
                        "{'id':'c1'} {'id':'c1','old':1.50,'valid_from':1,'valid_to':2,'_action':'DELETE',"
                                + "'_is_update':true}",
                        "{'id':'c1'} {'id':'c1','a':1,'valid_from':1,'valid_to':null,'_action':'INSERT',"
                                + "'_is_update':true}");
        assertThat(amended(log, C1, new Entry(after.key(), null), before, true))
                .containsExactly(
                        "{'id':'c1'} {'id':'c1','valid_from':1,'valid_to':2,'_action':'DELETE','_is_update':false}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "junk", "[1]", "{'id':null}", "{'other':1}", "{'id':{}}", "{'id':'c1'} {}"})
    void aStrangersRecordIsOnlyTombstoned(String text) {
        byte[] stranger = bytes(text);

        assertThat(history.keyOf(stranger)).isNull();
        assertThat(log.replay(C1, stranger)).isNull();
        assertThat(amended(log, C1, new Entry(stranger, null), stranger, false)).isEmpty();
        assertThat(amended(history, C1, new Entry(stranger, null), stranger, false))
                .containsExactly(text + " tombstone");
    }

    @Test
    void onlyALogGetsAnEraseRecordAndItHoldsNoRow() {
        List<OutputRecord> written = new ArrayList<>();
        history.erased(C1, 7, new Revisions(0), written::add);
        assertThat(written).isEmpty();
        log.erased(C1, 7, new Revisions(0), written::add);
        assertThat(written)
                .map(Tables::shown)
                .containsExactly("{'id':'c1'} {'id':'c1','valid_to':7,'_action':'ERASE','_is_update':false}");
        assertThat(log.replay(C1, written.get(0).value())).isNull();
    }

    private static List<String> amended(Amendments output, Key key, Entry after, byte[] before, boolean erasing) {
        List<String> written = new ArrayList<>();
        output.amend(
                key,
                after,
                before,
                erasing ? Tables.ERASE : Tables.CHANGE,
                new Revisions(0),
                record -> written.add(Tables.shown(record)));
        return written;
    }

    private static void assertHolds(OutputRecord record, Entry entry) {
        assertThat(new String(entry.key(), UTF_8)).isEqualTo(new String(record.key(), UTF_8));
        assertThat(new String(entry.value(), UTF_8)).isEqualTo(new String(record.value(), UTF_8));
    }

    private static byte[] bytes(String text) {
        return json(text).getBytes(UTF_8);
    }
}
