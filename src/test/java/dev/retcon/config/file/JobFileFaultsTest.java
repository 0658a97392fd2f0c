package dev.retcon.config.file;

import static dev.retcon.config.file.JobFileTest.EVERYTHING;
import static dev.retcon.config.file.JobFileTest.TABLES;
import static dev.retcon.config.file.JobFileTest.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.retcon.config.InvalidJobFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileFaultsTest {
    @Test
    void reportsAllFaultsAtOnceWithTheirLines() {
        assertThat(faults("""
                name: crm
                target_lag: 10
                tables:
                  customer:
                    keys: [id]
                    time: ts
                    inputs:
                      - topic: ${TOPIC}
                        nulls: skip
                """)).isEqualTo("""
                The job file has 6 faults:
                  line 2: target_lag: expected a duration from 1s up, such as 10s or 5m, but found "10".
                  line 5: tables.customer.keys: is not a setting of a table. Did you mean key?
                  line 6: tables.customer.time: is not a setting of a table. It belongs to an input: check its \
                indentation.
                  line 8: tables.customer.inputs.topic: the environment variable TOPIC is not set. Set it, or write \
                ${TOPIC:-default}.
                  line 8: tables.customer.inputs.time: is required: the field that says when the change happened.
                  line 9: tables.customer.inputs.nulls: expected clear or ignore, but found "skip".\
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            track: a, track_except: b             |                                | cannot be combined with track
            valid_to: last_seen, open_end: 9999-12-31 |                            | no version has an open end
            open_end: 9999-02-30                  |                                | a time such as 9999-12-31
            time_type: number                     | max_future: 1d                 | not for time_type: number
            columns: {name: string}, track: nam   |                                | The nearest is name
            columns: {name: string}               | fields: {nam: x}               | The nearest is name
            columns: {id: json}                   |                                | key column cannot be json
            columns: {ID: long}                   |                                | Use one spelling
            columns: {a: decimal(2,3)}            |                                | with s at most p
            columns: {valid_to: date}             |                                | one of Retcon's own columns
            columns: {a: long, a: long}           |                                | is set twice
                                                  | fields: {_action: x}           | one of Retcon's own columns
            names: {valid_from: id}               |                                | one of Retcon's own columns
            names: {valid_from: null}             |                                | cannot be left out
            names: {valid_from: valid_to}         |                                | both be called valid_to
            names: {validto: x}                   |                                | The nearest is valid_to
            names: {_source: x}                   |                                | only written with lineage
            max_row_bytes: 0                      |                                | a number of bytes
            outputs: []                           |                                | at least one entry
            outputs: {rows: history, schema: connect} |                            | connect needs the table's columns
            outputs: {rows: history, topic: in}   |                                | in is already an input
            outputs: {rows: history, topic: j.commits} |                           | already the commits topic
            outputs: {rows: history, topic: a b}  |                                | Kafka allows only
            outputs: [{rows: history}, {rows: history}] |                          | already an output of t
                                                  | until: end                     | needs rows: full
                                                  | format: hubspot                | object: is required
                                                  | object: Account                | only for the formats
                                                  | format: avro                   | json or salesforce or hubspot
                                                  | time_zone: Mars/Olympus        | a zone such as
                                                  | time_format: YYYY-MM-DD        | a java.time pattern
                                                  | time_format: yyyy-MM-ddTHH     | a java.time pattern
                                                  | delete_when: {}                | would match every record
                                                  | delete_when: deleted           | {field: value}
                                                  | sequence: [a, a]               | lists a name twice
            """)
    void findsOneFault(String table, String input, String message) {
        String yaml = "name: j\ntables: {t: {key: id, inputs: [{topic: in, time: ts, %s}], %s}}"
                .formatted(input == null ? "" : input, table == null ? "" : table);
        assertThat(faults(yaml)).contains("has a fault", "line 2: ", message);
    }

    @Test
    void inputsOfDifferentFormatsNeedColumnsAndRows() {
        assertThat(faults(
                        "name: j\ntables: {t: {key: id, inputs: [{topic: a, time: t}, {topic: b, format: debezium}]}}"))
                .contains("2 faults", "t.columns: is required", "inputs.rows: is required");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            target_lag: 999ms         | from 1s up
            kafka: {client.id: me}    | needs bootstrap.servers
            rejected: in              | already the rejected topic
            commits: j.rejected       | already the rejected topic
            name: other               | set twice, here and on line 1
            flink: &a {b: *a, c: *a}  | too many options
            '\tstate_dir: x'          | does not allow a tab
            'state_dir: "C:\\q"'      | A backslash
            'state_dir: "open'        | never closed
            """)
    void findsAFaultOfTheJob(String line, String message) {
        assertThat(faults("name: j\n" + line + "\n" + TABLES)).contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kafka: hunter2",
                "flink: [hunter2]",
                "kafka: {password: *hunter2}",
                "kafka: {bootstrap.servers: b, password: !hunter2 }",
                "kafka:\n  bootstrap.servers: b\n  password: &hunter2",
                "kafka: {a: b,hunter2, hunter2}",
                "kafka:\n  password: \"hunter2\" x",
                "kafka:\n  password: a: hunter2",
                "kafka:\n  password=hunter2",
                "kafka:\n  consumer: hunter2",
                "kafka:\npassword: hunter2",
                "password=hunter2: x"
            })
    void neverEchoesASecret(String lines) {
        assertThat(faults("name: j\n" + lines + "\n" + TABLES))
                .contains("line ")
                .doesNotContain("hunter2");
    }

    @Test
    void namesAFileThatIsMissing(@TempDir Path folder) {
        assertThatThrownBy(() -> JobFile.read(folder.resolve("none.yaml")))
                .isInstanceOf(InvalidJobFile.class)
                .hasMessageContaining("no job file", "none.yaml");
    }

    @Test
    void aMutatedFileGivesAJobOrItsFaults() {
        List<String> pieces = List.of(
                ("\n|\n  |\t|: |- |[|]|{|}|,|\"|'|\\|\"\\U99999999\"|&a |*a |*export|<<: |!|!!|%|? |#|~|${|\0|\uD83D|😀"
                                + "|---\n|99999999999999999999|-1|>|" + "[".repeat(70))
                        .split("\\|"));
        Random random = new Random(1);
        int jobs = 0;
        for (int round = 0; round < 2000; round++) {
            StringBuilder text = new StringBuilder(EVERYTHING);
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                String piece = random.nextInt(3) == 0 ? "" : pieces.get(random.nextInt(pieces.size()));
                text.replace(at, at + random.nextInt(8), piece);
            }
            try {
                assertThat(parse(text.toString()).tables()).isNotEmpty();
                jobs++;
            } catch (InvalidJobFile e) {
                assertThat(e.getMessage()).as("%s", text).containsPattern("\n  line [1-9]\\d*: ");
            }
        }
        assertThat(jobs).isBetween(50, 1500);
    }

    @Test
    void aJobHasAtMostTwoHundredInputs() {
        String tables = IntStream.range(0, 200)
                .mapToObj(i -> "  t" + i + ": {key: [id], inputs: [{topic: in, time: t}]}\n")
                .collect(Collectors.joining("", "name: j\ntables:\n", ""));

        assertThat(parse(tables).tables()).hasSize(200);
        assertThat(faults(tables + "  more: {key: [id], inputs: [{topic: in, time: t}]}"))
                .contains("201 inputs", "at most 200");
    }

    private static String faults(String yaml) {
        InvalidJobFile thrown = catchThrowableOfType(InvalidJobFile.class, () -> parse(yaml));
        assertThat(thrown).as("the faults of %s", yaml).isNotNull();
        return String.valueOf(thrown.getMessage());
    }
}
