package dev.retcon.config.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.retcon.config.Input;
import dev.retcon.config.InvalidJobFile;
import dev.retcon.config.Job;
import dev.retcon.config.KafkaSettings;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileTest {
    private static final Path FOLDER = Path.of("jobs").toAbsolutePath();
    static final String TABLES = "tables: {t: {key: id, inputs: {topic: in, time: ts}}}\n";
    static final String EVERYTHING = """
            name: crm
            kafka:
              bootstrap.servers: [a:9092, "${BROKER:-b:9092}"]
              ssl.key.password: ${file:/secrets:password}
              ssl.endpoint.identification.algorithm:
              consumer: {max.poll.records: 10}
              producer: {linger: {ms: 5}}
            flink: {parallelism.default: ${TASKS:-2}, execution: {checkpointing.dir: file:///state}}
            target_lag: 2 min
            state_dir: ../state
            group_id: readers
            transactional_id_prefix: writers
            rejected: bad
            commits: marks
            accept_input_loss: true
            tables:
              customer:
                key: id
                columns: {name: string, spend: decimal(9,2), born: DATE}
                time_type: date
                track: NAME, born
                new_version: on_event
                open_end: 9999-12-31
                names: {valid_from: START_DATE, version_id: null, _source: FILE}
                lineage: yes
                max_row_bytes: 2,000
                inputs:
                  - &export
                    topic: export
                    time: $timestamp
                    time_unit: ms
                    time_zone: Europe/Paris
                    time_format: dd/MM/yyyy
                    max_future: none
                    sequence: METADATA$ACTION
                    rows: full
                    until: end
                    fields: {id: $key}
                    exclude: [trace]
                    delete_when: {code: [007, 1.50, ~, ""]}
                    tombstones: delete
                  - <<: *export
                    nulls: ignore
                    until: null
                  - {topic: live, format: salesforce, object: Account}
                outputs:
                  - {topic: out, rows: current, style: retract, schema: connect}
                  - {rows: history}
            """;

    @Test
    void fillsInEveryDefault() {
        Job job = parse("name: crm\n" + TABLES);

        assertThat(job.kafka().broker()).isNull();
        assertThat(job.targetLag()).hasSeconds(10);
        assertThat(job.stateDir()).isEqualTo(FOLDER.resolve(".retcon/crm").toString());
        assertThat(List.of(job.groupId(), job.transactionalIdPrefix(), job.rejectedTopic(), job.commitsTopic()))
                .containsExactly("crm", "crm", "crm.rejected", "crm.commits");
        Table table = job.table("t");
        assertThat(table.columns()).isEmpty();
        assertThat(table.rules())
                .isEqualTo(Rules.DEFAULT.with(
                        Sources.ONE.withFormer(Map.of(table.inputs().get(0).id(), Sources.UNNAMED)), Map.of()));
        assertThat(table.names().values()).containsExactly("valid_from", "valid_to", "is_current", "version_id");
        assertThat(table.maxRowBytes()).isEqualTo(1_000_000);
        assertThat(table.inputs().get(0).maxFuture()).hasDays(1);
        assertThat(table.outputs())
                .containsExactly(
                        new Output("crm.t.history", Output.Rows.HISTORY, Output.Style.UPSERT, Output.Schema.NONE),
                        new Output("crm.t.changes", Output.Rows.HISTORY, Output.Style.RETRACT, Output.Schema.NONE),
                        new Output("crm.t.current", Output.Rows.CURRENT, Output.Style.UPSERT, Output.Schema.NONE));
    }

    @Test
    void readsTheSettingsOfAJob() {
        Job job = parse(EVERYTHING);

        assertThat(job.kafka())
                .isEqualTo(new KafkaSettings(
                        Map.of(
                                "bootstrap.servers", "a:9092,b:9092",
                                "ssl.key.password", "${file:/secrets:password}",
                                "ssl.endpoint.identification.algorithm", ""),
                        Map.of("max.poll.records", "10"),
                        Map.of("linger.ms", "5")));
        assertThat(job.flink())
                .containsOnly(entry("parallelism.default", "2"), entry("execution.checkpointing.dir", "file:///state"));
        assertThat(job.targetLag()).isEqualTo(Duration.ofMinutes(2));
        assertThat(job.stateDir()).isEqualTo(FOLDER.resolveSibling("state").toString());
        assertThat(List.of(job.groupId(), job.transactionalIdPrefix(), job.rejectedTopic(), job.commitsTopic()))
                .containsExactly("readers", "writers", "bad", "marks");
        assertThat(job.acceptInputLoss()).isTrue();
    }

    @Test
    void readsTheSettingsOfATableAndItsInputs() {
        Table table = parse(EVERYTHING).table("customer");

        assertThat(table.columns()).hasToString("{id=string, name=string, spend=decimal(9,2), born=date}");
        assertThat(table.timeType()).isEqualTo(TimeType.DATE);
        assertThat(table.rules().listed()).containsOnly("name", "born");
        assertThat(table.openEnd()).isEqualTo(LocalDate.of(9999, 12, 31).toEpochDay());
        assertThat(table.names().values())
                .containsExactly("START_DATE", "valid_to", "is_current", "FILE", "_loaded_at");
        assertThat(table.maxRowBytes()).isEqualTo(2000);
        assertThat(table.outputs()).extracting(Output::topic).containsExactly("out", "crm.customer.history");
        assertThat(table.inputs()).extracting(input -> input.id().ordinal()).containsExactly(0, 1, 0);
        assertThat(table.inputs().get(1))
                .isEqualTo(new Input(
                        new InputId("export", 1),
                        Sources.UNNAMED,
                        Input.Format.JSON,
                        null,
                        "$timestamp",
                        TimeUnit.MILLISECONDS,
                        ZoneId.of("Europe/Paris"),
                        List.of("dd/MM/yyyy"),
                        Input.Future.REJECT,
                        null,
                        Stream.of("METADATA$ACTION")
                                .map(name -> new Input.SequenceField(name, false))
                                .toList(),
                        null,
                        Input.Rows.FULL,
                        List.of(),
                        null,
                        null,
                        Input.Nulls.IGNORE,
                        null,
                        null,
                        List.of(),
                        Map.of("id", new Input.Field(List.of("$key"), List.of())),
                        Map.of(),
                        null,
                        null,
                        List.of("trace"),
                        new Input.Condition(Map.of("code", List.of("007", "1.50", "null", "")), Set.of()),
                        null,
                        null,
                        null,
                        null,
                        Input.Tombstones.DELETE,
                        null));
    }

    @Test
    void aJobSurvivesSerialization() throws IOException, ClassNotFoundException {
        Job job = parse(EVERYTHING);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(job);
        }
        assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .isEqualTo(job);
    }

    @Test
    void anEmptyTrackListTracksNothing() {
        Job job = parse("name: j\ntables: {t: {key: id, track: [], inputs: {topic: in, time: ts}}}");
        assertThat(job.table("t").rules().tracks("any")).isFalse();
    }

    @Test
    void aVariableIsDataAndNeverYaml() {
        String password = "a: [b #c\n${OTHER} \\$1";
        Job job = JobFile.parse(
                "name: j\nkafka: {bootstrap.servers: '${EMPTY:-${HOST}}', p: ${P}}\n" + TABLES,
                FOLDER,
                Map.of("P", password, "EMPTY", "", "HOST", "h:1"));
        assertThat(job.kafka().common()).containsOnly(entry("p", password), entry("bootstrap.servers", "h:1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "x-UTF-32BE-BOM"})
    void readsAFileHoweverItWasSaved(String charset, @TempDir Path folder) throws IOException {
        String text = (charset.equals("UTF-8") ? "\uFEFF" : "") + "name: j\ngroup_id: café\n" + TABLES;
        Path file = Files.writeString(folder.resolve("j.yaml"), text.replace("\n", "\r\n"), Charset.forName(charset));

        Job job = JobFile.read(file);

        assertThat(job.groupId()).isEqualTo("café");
        assertThat(job.stateDir()).isEqualTo(folder.resolve(".retcon/j").toString());
    }

    @Test
    void anotherEncodingIsNotGuessedAt(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("j.yaml"), "name: j\ngroup_id: café\n" + TABLES, ISO_8859_1);

        assertThatThrownBy(() -> JobFile.read(file))
                .isInstanceOf(InvalidJobFile.class)
                .hasMessageContainingAll("Line 2 ", "Save it as UTF-8");
    }

    @Test
    void readsJson() {
        String json = "{\n\t\"name\":\"j\",\n\t\"tables\":{\"t\":{\"key\":[\"id\"],"
                + "\"inputs\":[{\"topic\":\"in\",\"time\":\"ts\",\"until\":null}]}}\n}";
        assertThat(parse(json)).isEqualTo(parse("name: j\n" + TABLES));
    }

    @Test
    void readsAFileCopiedFromAWebPage() {
        assertThat(parse("```yaml\n" + EVERYTHING.replace("  ", "\u00A0 ").replace("name: crm", "name:\u00A0crm")
                        + "```"))
                .isEqualTo(parse(EVERYTHING));
    }

    static Job parse(String yaml) {
        return JobFile.parse(yaml, FOLDER, Map.of());
    }
}
