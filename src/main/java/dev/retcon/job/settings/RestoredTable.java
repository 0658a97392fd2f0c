package dev.retcon.job.settings;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.config.secret.Hmac;
import dev.retcon.config.secret.Secret;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.rules.Rules;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The reverse of {@link TableSettings}, as far as it takes to tell which key and time a table gave to a record. What was
 * stored as text or as a fingerprint is looked for in the job file.
 */
final class RestoredTable {
    private static final TypeReference<String> TEXT = new TypeReference<>() {};
    private static final TypeReference<List<String>> TEXTS = new TypeReference<>() {};
    private static final TypeReference<Duration> DURATION = new TypeReference<>() {};
    private static final TypeReference<Input.Condition> CONDITION = new TypeReference<>() {};

    private final Job job;
    private final String name;
    private final RecordedTable recorded;

    /** Neither the stored settings nor the job file tell. */
    static final class Unknown extends Exception {
        private static final long serialVersionUID = 1L;

        private final String wayOut;

        Unknown(String reason, String wayOut) {
            super(reason);
            this.wayOut = wayOut;
        }

        String wayOut() {
            return wayOut;
        }

        String reason() {
            return Objects.requireNonNull(getMessage());
        }
    }

    RestoredTable(Job job, String name, RecordedTable recorded) {
        this.job = job;
        this.name = name;
        this.recorded = recorded;
    }

    /** Whether the same settings of an input give the same keys and times in the other table. */
    boolean readsKeysAndTimesLike(Table table) {
        return recorded.fixed().is("key", table.key())
                && recorded.fixed().is("time_type", table.timeType())
                && table.key().stream()
                        .allMatch(column -> Objects.equals(
                                recorded.types().get(column), table.columns().get(column)));
    }

    /** The table with this one input, and no output. */
    Table with(InputId id, SettingValues settings) throws Unknown {
        List<String> key = key();
        TimeType timeType = Arrays.stream(TimeType.values())
                .filter(type -> recorded.fixed().is("time_type", type))
                .findFirst()
                .orElseThrow();
        Input input = input(id, settings.isTyped() ? settings : typed(settings), key);
        return new Table(
                name,
                key,
                recorded.types(),
                timeType,
                Rules.DEFAULT,
                recorded.repairable().isTyped()
                        ? recorded.repairable()
                                .get("open_end", new TypeReference<Long>() {})
                                .orElse(null)
                        : null,
                Map.of(),
                false,
                Integer.MAX_VALUE,
                List.of(input),
                List.of(),
                job.registry());
    }

    /** As text, {@code [a, b]} may be one name or two. It is sure where a table of the job has it, or there is no comma. */
    private List<String> key() throws Unknown {
        if (recorded.fixed().isTyped()) {
            return recorded.fixed().get("key", TEXTS).orElseThrow();
        }
        String text = Objects.requireNonNull(recorded.fixed().asText().get("key"));
        return Stream.concat(
                        job.tables().stream().map(Table::key),
                        Stream.of(List.of(text.substring(1, text.length() - 1))).filter(one -> !text.contains(", ")))
                .filter(key -> recorded.fixed().is("key", key))
                .findFirst()
                .orElseThrow(this::storedAsText);
    }

    private SettingValues typed(SettingValues text) throws Unknown {
        return inputsOfJob()
                .map(TableSettings::of)
                .filter(text::sameAs)
                .findFirst()
                .orElseThrow(this::storedAsText);
    }

    private Input input(InputId id, SettingValues settings, List<String> key) throws Unknown {
        Map<String, Input.Field> fields =
                new HashMap<>(settings.get("fields", new TypeReference<Map<String, Input.Field>>() {})
                        .orElse(Map.of()));
        Secret secret = secret(settings);
        if (secret == null) {
            // Only the key has to come out as it did.
            if (key.stream().map(fields::get).anyMatch(field -> field != null && field.isHashed())) {
                throw new Unknown("its key was hashed with an hmac_key that the job file no longer has", putBack(name));
            }
            fields.replaceAll((column, field) -> field.isHashed() ? new Input.Field(field.from(), List.of()) : field);
        }
        Map<String, Input.Meaning> meanings = new HashMap<>();
        fields.keySet().forEach(column -> meanings.put(column, meaning(settings, column)));
        meanings.values().removeIf(Input.Meaning.AS_SENT::equals);
        return new Input(
                id,
                recorded.sources().of(id.toString()),
                settings.get("format", new TypeReference<Input.Format>() {}).orElseThrow(),
                settings.get("object", TEXT).orElse(null),
                settings.get("time", TEXT).orElse(null),
                settings.get("time_unit", new TypeReference<TimeUnit>() {}).orElse(null),
                settings.get("time_zone", new TypeReference<ZoneId>() {}).orElseThrow(),
                timeFormats(settings),
                settings.get("future", new TypeReference<Input.Future>() {}).orElse(Input.Future.REJECT),
                settings.get("max_future", DURATION).orElse(null),
                settings.get("sequence", new TypeReference<List<Input.SequenceField>>() {})
                        .orElse(List.of()),
                settings.get("sequence_wins", DURATION).orElse(null),
                settings.get("rows", new TypeReference<Input.Rows>() {}).orElse(null),
                settings.get("scope", TEXTS).orElse(List.of()),
                settings.get("until", TEXT).orElse(null),
                settings.get("until_plus", new TypeReference<Input.Span>() {}).orElse(null),
                settings.get("nulls", new TypeReference<Input.Nulls>() {}).orElse(null),
                settings.get("row", TEXT).orElse(null),
                settings.get("pivot", new TypeReference<Input.Pivot>() {}).orElse(null),
                settings.get("null_values", TEXTS).orElse(List.of()),
                fields,
                meanings,
                secret,
                settings.get("include", TEXTS).orElse(null),
                settings.get("exclude", TEXTS).orElse(List.of()),
                settings.get("delete_when", CONDITION).orElse(null),
                settings.get("restore_when", CONDITION).orElse(null),
                settings.get("erase_when", CONDITION).orElse(null),
                settings.get("truncate_when", CONDITION).orElse(null),
                settings.get("only_when", CONDITION).orElse(null),
                settings.get("tombstones", new TypeReference<Input.Tombstones>() {})
                        .orElseThrow(),
                settings.get("merged_into", TEXT).orElse(null));
    }

    private static List<String> timeFormats(SettingValues settings) {
        return settings.get("time_format", new TypeReference<Object>() {}).orElse(null) instanceof String one
                ? List.of(one)
                : settings.get("time_format", TEXTS).orElse(List.of());
    }

    private static Input.Meaning meaning(SettingValues settings, String column) {
        String entry = "fields." + column;
        return new Input.Meaning(
                settings.get(entry + ".map", new TypeReference<Map<String, String>>() {})
                        .orElse(Map.of()),
                settings.get(entry + ".null_values", TEXTS).orElse(List.of()),
                settings.get(entry + ".nulls", new TypeReference<Input.Nulls>() {})
                        .orElse(null));
    }

    private @Nullable Secret secret(SettingValues settings) {
        Optional<String> fingerprint = settings.get("hmac_key", TEXT);
        return inputsOfJob()
                .map(Input::hmacKey)
                .filter(secret -> secret != null && fingerprint.equals(Optional.of(new Hmac(secret).fingerprint())))
                .findFirst()
                .orElse(null);
    }

    /** The way out for a new input, which inherits from the table once that can be decoded. */
    static String putBack(String table) {
        return "Put " + table + " back into the job file as it was, for the first run of the new input.";
    }

    private Unknown storedAsText() {
        return new Unknown("an earlier release stored its settings in a way that cannot be read back", putBack(name));
    }

    private Stream<Input> inputsOfJob() {
        return job.tables().stream().flatMap(table -> table.inputs().stream());
    }
}
