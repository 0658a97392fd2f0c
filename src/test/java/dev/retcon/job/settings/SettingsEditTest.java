package dev.retcon.job.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.InputId;
import dev.retcon.job.settings.Need.Step;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.output.Tables;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsEditTest {
    private static final String TABLE = "key: [id], columns: {id: string, a: long, b: string}, max_row_bytes: 9000,"
            + " inputs: [{topic: in, time: ts}], outputs: [{topic: one, rows: history, style: upsert},"
            + " {topic: two, rows: current, style: upsert}]";
    private static final Past PLAIN = new Past(false, false, false);

    private record Past(boolean isPruned, boolean imported, boolean usedTopics) implements TablePast {
        @Override
        public boolean mayHaveImported(RecordedTable recorded) {
            return imported;
        }

        @Override
        public boolean hasHadRecords(String topic) {
            return usedTopics;
        }

        @Override
        public Set<String> columnsInReadRecords() {
            return Set.of();
        }

        @Override
        public Map<Integer, Long> offsets(InputId input) {
            return Map.of();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key: [id]  | key: [id]                              | NOTHING
            time: ts   | time: at                               | RESTART
            key: [id]  | key: [id], track: [a]                  | RESTART
            key: [id]  | key: [id], valid_to: last_seen         | REPAIR
            topic: two | topic: three                           | REPAIR
            key: [id]  | key: [id], track: [a], lineage: true   | REBUILD
            history, style: upsert | history, style: retract    | NEW_OUTPUT
            key: [id]  | key: [id, a], lineage: true            | NEW_TABLE
            """)
    void theGreatestStepCounts(String old, String edited, Step step) {
        Need need = edit(old, edited).need(new Past(true, true, true));

        assertThat(need.step()).isEqualTo(step);
        assertThat(need.reasons()).hasSize(step == Step.NOTHING ? 0 : 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key: [id] | key: [id, a]                       | key
            key: [id] | key: [id], time_type: date         | time_type
            key: [id] | key: [id], lineage: true           | lineage
            key: [id] | key: [id], names: {valid_to: null} | names.valid_to
            a: long   | a: decimal                         | a was long and is now decimal
            a: long,  | ''                                 | a is removed
            a: long, b: string | b: string, a: long        | b has moved before a
            columns: {id: string, a: long, b: string}, | '' | no longer declared
            history, style: upsert | history, style: retract | history as retract
            current, style: upsert | current, style: upsert, schema: connect | schema connect
            """)
    void whatShapesRowsOrKeysIsRefusedByName(String old, String edited, String named) {
        assertThatThrownBy(edit(old, edited)::requireAllowed).hasMessageContaining(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a, b", "a=b", "a: b", "a or b", "a with b", "[a]"})
    void aKeyColumnCannotBeRetypedWhateverItsName(String name) {
        String table = "key: ['" + name + "'], columns: {'" + name + "': %s}, inputs: [{topic: in, time: ts}]";
        SettingsEdit edits =
                new SettingsEdit("t", recorded(table.formatted("string")), recorded(table.formatted("long")));

        assertThatThrownBy(edits::requireSameKeys).hasMessageContaining("the key's columns (" + name + " was string");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            exclude: ['a, b']                  | exclude: [a, b]
            fields: {c: 'a or b'}              | fields: {c: [a, b]}
            fields: {c: 'a with [TRIM]'}       | fields: {c: {from: a, apply: [trim]}}
            fields: {c: 'a, d=b'}              | fields: {c: a, d: b}
            sequence: ['a as hex']             | sequence: [{field: a, as: hex}]
            only_when: {a: ['b, c']}           | only_when: {a: [b, c]}
            """)
    void settingsThatReadAlikeAreToldApart(String old, String edited) {
        String table = "key: [id], inputs: [{topic: in, time: ts, %s}]";
        SettingsEdit edits = new SettingsEdit("t", recorded(table.formatted(old)), recorded(table.formatted(edited)));

        assertThat(edits.inputs().notices(Set.of()))
                .singleElement()
                .asString()
                .contains("from now on: " + old.substring(0, old.indexOf(':')));
    }

    @Test
    void aConnectLogCannotFollowARetypedColumn() {
        String table =
                "key: [id], columns: {a: %s}, outputs: [{topic: log, rows: history, style: retract, schema: connect}]";
        SettingsEdit edits = new SettingsEdit(
                "t",
                TableSettings.record(Tables.table(table.formatted("string")), Map.of()),
                TableSettings.record(Tables.table(table.formatted("long")), Map.of()));
        assertThatThrownBy(edits::requireSameKeys).hasMessageContainingAll("a was string", "Name another topic");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a: long    | a: string                             | true
            key: [id]  | key: [id], lineage: true              | true
            key: [id]  | key: [id], names: {valid_to: until}   | true
            key: [id]  | key: [id], names: {valid_from: since} | false
            key: [id]  | key: [id, a]                          | false
            key: [id]  | key: [id], time_type: date            | false
            id: string | id: long                              | false
            """)
    void aRebuildIsNamedUnlessTheKafkaKeysWouldChange(String old, String edited, boolean serves) {
        SettingsEdit edits = edit(old, edited);
        assertThatThrownBy(edits::requireAllowed).hasMessageContaining(serves ? "retcon rebuild" : "new table");
        assertThat(catchThrowable(edits::requireSameKeys) == null).isEqualTo(serves);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key: [id] | key: [id], track: [a]            | track
            key: [id] | key: [id], track_except: [a]     | track_except
            key: [id] | key: [id], new_version: on_event | new_version
            key: [id] | key: [id], valid_to: last_seen   | valid_to
            key: [id] | key: [id], open_end: 9999-12-31  | open_end
            9000      | 8000                             | max_row_bytes
            a: long   | a: long, c: date                 | the new column c: date
            topic: two | topic: three                    | the new output three
            """)
    void whatTheStateCanAnswerNeedsOnlyARestart(String old, String edited, String named) {
        SettingsEdit edits = edit(old, edited);
        assertThatCode(edits::requireAllowed).doesNotThrowAnyException();
        assertThat(edits.reshaping()).containsExactly(named);
        assertThat(edits.need(PLAIN).step()).isEqualTo(Step.RESTART);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            time: ts  | time: at, nulls: ignore
            key: [id] | key: [id], new_version: on_change
            ', {topic: two, rows: current, style: upsert}' | ''
            """)
    void whatLeavesTheWrittenRowsAloneGoesThrough(String old, String edited) {
        SettingsEdit edits = edit(old, edited);
        assertThatCode(edits::requireAllowed).doesNotThrowAnyException();
        assertThat(edits.reshaping()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        # before | after | read equally far | allowed
        a   | a b   | false | true
        a b | a     | false | true
        a b | c b   | false | true
        a   | b a   | true  | false
        a   | b c   | true  | false
        a b | c a   | true  | false
        a b | b c   | true  | false
        a b | b a   | false | false
        a b | b     | false | false
        a b | b a   | true  | true
        a b | b     | true  | true
        """)
    void noInputTakesOverTheOffsetsOfAnother(String before, String after, boolean level, boolean allowed) {
        SettingsEdit edits = new SettingsEdit("t", withInputsTimedBy(before), withInputsTimedBy(after));

        List<Need> needs = edits.inputs().ofOffsets(input -> Map.of(0, level ? 5L : 5L + input.ordinal()));

        assertThat(needs.isEmpty()).isEqualTo(allowed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # topic=source before | after | the table's settings | what reshapes rows
            a=x b=y | a=x b=y     | prefer: {c: [y]}, | prefer.c
            a=x b=y | a=x b=y     | present_in: x,    | present_in
            a=x b=y | b=y a=x     | ''                | the order of sources
            a=x b=y | b=y         | ''                | the order of sources
            a=x b=y | a=x b=x     | ''                | the source of b
            a= b=   | a=x b=y     | ''                | the source of a, the source of b
            a=x b=y | a=x         | ''                |
            a=x b=y | c=z a=x b=y | ''                |
            a=      | a= b=y      | ''                |
            """)
    void onlyWhatRegroupsOrReranksStoredChangesReshapesRows(String before, String after, String more, String named) {
        RecordedTable old = recorded(withSources(before));
        Table edited = old.sources().complete(table(more + withSources(after)));
        SettingsEdit edits = new SettingsEdit("t", old, TableSettings.record(edited, Map.of()));

        assertThatCode(edits::requireAllowed).doesNotThrowAnyException();
        assertThat(String.join(", ", edits.reshaping())).isEqualTo(named == null ? "" : named);
        assertThat(edits.need(new Past(true, false, false)).step() == Step.NEW_TABLE)
                .as("refused once pruned")
                .isEqualTo(named != null && named.startsWith("the source of"));
    }

    @Test
    void inputsOfOneTopicCannotTradeTheirSourcesChanges() {
        String crm = "{topic: in, time: t, source: crm, only_when: {of: crm}}";
        String billing = crm.replace("crm", "billing");
        SettingsEdit edits = new SettingsEdit(
                "t",
                recorded("key: [id], inputs: [" + crm + ", " + billing + "]"),
                recorded("key: [id], inputs: [" + billing + ", " + crm + "]"));

        assertThatThrownBy(edits::requireAllowed).hasMessageContaining("changes of another source");
    }

    private static String withSources(String inputs) {
        return "key: [id], inputs: [" + inputs.replaceAll("(\\w)=(\\w?)", "{topic: $1, time: t, source: $2 },") + "]";
    }

    private static Table table(String settings) {
        return JobFile.parse("name: j\ntables: {t: {" + settings + "}}", Path.of("."), Map.of())
                .table("t");
    }

    private static RecordedTable withInputsTimedBy(String fields) {
        return recorded("key: [id], inputs: [" + fields.replaceAll("(\\w)", "{topic: in, time: $1},") + "]");
    }

    private static SettingsEdit edit(String old, String edited) {
        return new SettingsEdit("t", recorded(TABLE), recorded(TABLE.replace(old, edited)));
    }

    private static RecordedTable recorded(String settings) {
        Table table = table(settings);
        TopicFacts topic = new TopicFacts("id", 2, 1 << 20);
        return TableSettings.record(table, Map.of("one", topic, "two", topic, "three", topic));
    }
}
