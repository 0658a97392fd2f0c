package dev.retcon.job.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.job.commit.Ledger;
import dev.retcon.job.commit.RepairNote;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.state.Documents;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What was stored for a job file must not read as an edit of it. Release 0.2.0 itself wrote the documents of format 2,
 * in a run, a repair, and a run without these tables. Never make the files again: if this test fails, mend the code.
 */
class StoredSettingsTest {
    private static final Path FOLDER = Path.of("src/test/resources/stored-settings");

    private final String yaml = Files.readString(FOLDER.resolve("job.yaml"));
    private final Job job = parse(yaml);
    private final JsonNode old = Documents.read(Files.readAllBytes(FOLDER.resolve("format-2.json")), JsonNode.class);
    private final Map<String, TopicFacts> topics = new HashMap<>();

    StoredSettingsTest() throws IOException {
        old.get("topics").forEachEntry((topic, facts) -> topics.put(topic, read(facts, TopicFacts.class)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"all", "seasons", "untracked"})
    void anInputIsMadeAgainFromWhatWasStored(String name) throws RestoredTable.Unknown {
        Table table = job.table(name);

        for (RecordedTable recorded : List.of(TableSettings.record(table, topics), oldTable(name))) {
            for (Input input : table.inputs()) {
                Table restored = new RestoredTable(job, name, recorded)
                        .with(input.id(), recorded.inputs().get(input.id().toString()));

                assertThat(TableSettings.of(restored.inputs().get(0))).isEqualTo(TableSettings.of(input));
                assertThat(restored.key()).isEqualTo(table.key());
                assertThat(restored.timeType()).isEqualTo(table.timeType());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"all", "seasons", "untracked"})
    void theTablesOfFormat2AreUnedited(String name) {
        Table table = job.table(name);
        Ledger ledger = Ledger.join(List.of(Documents.write(old.get("ledger"))));

        assertUnedited(table, ledger.tables().get(name));
        assertUnedited(table, read(old.get("repair"), RepairNote.class).tables().get(name));
        assertUnedited(table, oldTable(name));
        for (Input input : table.inputs()) {
            String path = input.id().path(name);
            SettingValues now = TableSettings.of(input);
            assertThat(read(old.get("since/" + path), SettingsSince.class)
                            .settings()
                            .changedIn(now))
                    .isEmpty();
            assertThat(read(old.get("parked/" + path), ParkedInput.class)
                            .settings()
                            .changedIn(now))
                    .isEmpty();
        }
    }

    @Test
    void theTablesOfFormat3AreUnedited() throws IOException {
        JsonNode stored = Documents.read(Files.readAllBytes(FOLDER.resolve("format-3.json")), JsonNode.class);

        job.tables().forEach(table -> assertUnedited(table, read(stored.get(table.name()), RecordedTable.class)));
    }

    @Test
    void textThatARepairCarriesIntoFormat3IsUnedited() {
        Table table = job.table("all");
        RecordedTable repaired = TableSettings.record(table, topics).withInputsOf(oldTable("all"));

        assertUnedited(table, read(repaired, RecordedTable.class));
    }

    @Test
    void theDigestOfFormat2MatchesUntilTheJobIsEdited() {
        String digest = old.get("last-run").asText();

        assertThat(JobDigest.of(job, topics).matches(digest)).isTrue();
        assertThat(JobDigest.of(parse(yaml.replace("90m", "91m")), topics).matches(digest))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            as: hex}]        | }]           | sequence
            lower, hmac      | hmac         | fields
            {not: z}         | z            | delete_when
            "time_unit: ms"  | ""           | time_unit
            "nulls: ignore"  | nulls: clear | nulls
            """, quoteCharacter = '"')
    void anEditShowsAgainstFormat2(String text, String edited, String setting) {
        Input input = parse(yaml.replace(text, edited)).table("all").inputs().get(0);

        assertThat(oldTable("all").inputs().get("shop").changedIn(TableSettings.of(input)))
                .containsExactly(setting);
    }

    @Test
    void format2TellsTheFormatAndTheSourceFieldsOfAnInput() {
        RecordedTable before = oldTable("all");
        SettingsEdit edit = new SettingsEdit("all", before, TableSettings.record(job.table("all"), topics));

        assertThat(before.inputs().get("contacts").is("format", Input.Format.HUBSPOT))
                .isTrue();
        assertThat(before.inputs().get("db").is("format", Input.Format.HUBSPOT)).isFalse();
        assertThat(edit.oldSourceFields("shop"))
                .containsEntry("mail", List.of("email", "e or mail"))
                .hasSize(3);
        assertThat(OldSpelling.sourceFields("{a=b or c with [TRIM, LOWER], d=e}"))
                .isEqualTo(Map.of("a", List.of("b", "c"), "d", List.of("e")));
    }

    @Test
    void aNewSettingIsNoEditUntilItIsSet() {
        SettingValues none = new SettingValues.Builder().build();
        SettingValues unset = new SettingValues.Builder()
                .put("a", null)
                .put("b", List.of())
                .put("c", false)
                .build();
        SettingValues set = new SettingValues.Builder().put("b", List.of("x")).build();

        for (SettingValues stored : List.of(none, read(Map.of(), SettingValues.class))) {
            assertThat(stored.changedIn(unset)).isEmpty();
            assertThat(stored.changedIn(set)).containsExactly("b");
        }
    }

    /** It fails for a new component of {@link Input} that {@link TableSettings} does not store. */
    @Test
    void everySettingOfAnInputComesBackAsItWasButTheSecret() throws ReflectiveOperationException {
        byte[] json = Documents.write(TableSettings.record(job.table("all"), topics));
        RecordedTable stored = Documents.read(json, RecordedTable.class);

        assertThat(new String(json, UTF_8)).doesNotContain("not-a-real-secret");
        for (Input input : job.table("all").inputs()) {
            assertThat(stored.sources().of(input.id().toString())).isEqualTo(input.source());
            for (RecordComponent component : Input.class.getRecordComponents()) {
                // What nulls mean is stored, and not whether the job file said so.
                String accessor = component.getName().replace("statedNulls", "nulls");
                String name = new PropertyNamingStrategies.SnakeCaseStrategy().translate(accessor);
                Object value = Input.class.getMethod(accessor).invoke(input);
                // The last two are stored in other shapes, and theShapesOfCrmsAreStoredAndComeBack covers them.
                Optional<Object> back = Set.of("id", "source", "hmac_key", "time_formats", "meanings")
                                .contains(name)
                        ? Optional.ofNullable(value)
                        : stored.inputs().get(input.id().toString()).get(name, typeOf(component));
                if (back.isPresent()) {
                    assertThat(back).as(name).contains(value);
                } else if (value != null) {
                    assertThat(value).as(name).isIn(List.of(), Map.of(), false, Input.Future.REJECT);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        pivot: {name: f, value: v}               | pivot
        time_format: d/M/yyyy                    | time_format
        time_format: [d/M/yyyy, M/yyyy]          | time_format
        rows: full, until: e, until_plus: 1ms    | until_plus
        fields: {id: {map: {a: b}}}              | fields.id.map
        fields: {a: {null_values: [NA]}}         | fields.a.null_values
        fields: {a: {nulls: ignore}}             | fields.a.nulls
        """)
    void theShapesOfCrmsAreStoredAndComeBack(String settings, String name) throws RestoredTable.Unknown {
        String file = "{name: j, tables: {t: {key: id, inputs: [{topic: in, time: t, %s}]}}}";
        Job edited = parse(file.formatted(settings));
        Input input = edited.table("t").inputs().get(0);
        RecordedTable stored = read(TableSettings.record(edited.table("t"), Map.of()), RecordedTable.class);
        SettingValues plain =
                TableSettings.of(parse(file.formatted("")).table("t").inputs().get(0));

        assertThat(read(plain.asText(), SettingValues.class).changedIn(TableSettings.of(input)))
                .contains(name);
        assertThat(new RestoredTable(edited, "t", stored)
                        .with(input.id(), stored.inputs().get("in"))
                        .inputs()
                        .get(0))
                .usingRecursiveComparison()
                .ignoringFields("statedNulls")
                .isEqualTo(input);
    }

    private void assertUnedited(Table table, RecordedTable stored) {
        RecordedTable now = TableSettings.record(table, topics);
        SettingsEdit edit = new SettingsEdit(table.name(), stored, now);
        edit.requireAllowed();
        assertThat(edit.reshaping()).isEmpty();
        assertThat(edit.inputs().notices(Set.of())).isEmpty();
        assertThat(stored.columns()).isEqualTo(now.columns());
        assertThat(stored.outputs()).isEqualTo(now.outputs());
    }

    private RecordedTable oldTable(String name) {
        return read(old.get("settings/" + name), RecordedTable.class);
    }

    private static TypeReference<Object> typeOf(RecordComponent component) {
        return new TypeReference<>() {
            @Override
            public Type getType() {
                return component.getGenericType();
            }
        };
    }

    private static <T> T read(Object document, Class<T> type) {
        return Documents.read(Documents.write(document), type);
    }

    private static Job parse(String yaml) {
        return JobFile.parse(yaml, FOLDER.toAbsolutePath(), Map.of());
    }
}
