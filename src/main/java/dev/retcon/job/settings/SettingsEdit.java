package dev.retcon.job.settings;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.retcon.config.Input;
import dev.retcon.config.Output;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.settings.RecordedTable.RecordedOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How a table's settings differ from those that its outputs were written under, and what follows from that. */
public final class SettingsEdit {
    /** What the outputs' Kafka keys are made of. */
    private static final Set<String> IN_KEYS = Set.of("key", "time_type", "names.valid_from");

    private static final TypeReference<List<String>> NAMES = new TypeReference<>() {};
    private static final TypeReference<Map<String, Input.Field>> FIELDS = new TypeReference<>() {};
    private static final String REBUILD = "`retcon rebuild JOB --write`";

    private final String table;
    private final RecordedTable before;
    private final RecordedTable after;

    /** @param after what {@link TableSettings} records of the present job file */
    public SettingsEdit(String table, RecordedTable before, RecordedTable after) {
        this.table = table;
        this.before = before;
        this.after = after;
    }

    /** Refuses what not even a rebuild can follow: the records in the outputs would have other keys, or another form. */
    public void requireSameKeys() {
        List<String> settings = before.fixed().changedIn(after.fixed());
        settings.retainAll(IN_KEYS);
        ColumnEdits columns = new ColumnEdits(before, after);
        for (String column : after.fixed().get("key", NAMES).orElseThrow()) {
            columns.retyped(column).ifPresent(edit -> settings.add("the key's columns (" + edit + ")"));
        }
        if (!settings.isEmpty()) {
            throw new Refusal(
                    "The table " + table + " has been written, so these settings cannot change: "
                            + String.join(", ", settings)
                            + ". Its records would get other Kafka keys. Undo the edit, or build a new table under another name.");
        }
        requireSameSecrets();
        after.inputTopicIds().keySet().forEach(this::requireOwnChanges);
        after.outputs().forEach((topic, output) -> {
            if (!isNew(topic)) {
                requireSame(topic, Objects.requireNonNull(before.outputs().get(topic)), output);
                boolean typedLog = output.format().style() == Output.Style.RETRACT
                        && output.format().schema() != Output.Schema.NONE;
                if (typedLog && columns.retypesAny()) {
                    throw new Refusal("The log " + topic
                            + " cannot take its rows back under a schema with other types, as these edits need: "
                            + String.join("; ", columns.beyondAdding())
                            + ". Name another topic for that output, and run " + REBUILD + ".");
                }
            }
        });
    }

    /** Refuses what no repair can follow. */
    public void requireAllowed() {
        requireSameKeys();
        List<String> settings = before.fixed().changedIn(after.fixed());
        List<String> columns = new ColumnEdits(before, after).beyondAdding();
        if (!columns.isEmpty()) {
            settings.add("columns (" + String.join("; ", columns) + ")");
        }
        if (!settings.isEmpty()) {
            throw new Refusal("The table " + table + " has state, so these settings cannot change without a rebuild: "
                    + String.join(", ", settings) + ". Run " + REBUILD + " and start again, or undo the edit.");
        }
        if (changesValidTo() && before.inputs().values().stream().anyMatch(input -> input.has("until"))) {
            throw importedEnds();
        }
    }

    /** Under another secret, each hashed value would open a version, and each hashed key would be a new one. */
    private void requireSameSecrets() {
        after.inputs().forEach((input, settings) -> {
            SettingValues old = before.inputs().getOrDefault(input, settings);
            if (old.has("hmac_key")
                    && settings.has("hmac_key")
                    && old.changedIn(settings).contains("hmac_key")) {
                throw new Refusal("The hmac_key of the input " + input + " of the table " + table
                        + " is not the one that its state was hashed with. Give it the earlier secret, or build a"
                        + " new table under another name.");
            }
        });
    }

    public boolean changesValidTo() {
        return before.repairable().changedIn(after.repairable()).contains("valid_to");
    }

    /**
     * The refusal to change {@code valid_to} in a table with imported rows. That setting decided whether the end of such a
     * row was stored as a delete or as the row again, so the stored ends would now mean something else.
     */
    public Refusal importedEnds() {
        return new Refusal(
                "The table " + table + " has rows that were imported with until, so valid_to cannot change: their"
                        + " ends would mean something else. Undo the edit, or run " + REBUILD
                        + " while the input still holds them.");
    }

    /** Refuses the edits that a repair can follow, until one has. */
    public void requireRepaired() {
        List<String> edits = before.repairable().changedIn(after.repairable());
        edits.addAll(before.sources().editsTo(after.sources()));
        after.columns().stream()
                .filter(column -> !before.columns().contains(column))
                .forEach(column -> edits.add("the new column " + column));
        new TreeSet<>(after.outputs().keySet())
                .stream().filter(this::isNew).forEach(topic -> edits.add("the new output " + topic));
        if (!edits.isEmpty()) {
            throw new Refusal("The outputs of the table " + table + " are not in line with these edits: "
                    + String.join(", ", edits) + ". Run `retcon repair JOB --write` and start again, or undo them."
                    + (after.columns().size() > before.columns().size()
                            ? " To fill a new column from the records that were read before, run " + REBUILD
                                    + " instead."
                            : ""));
        }
    }

    /**
     * Refuses an edit by which an input would take over the offsets of another, since inputs of one topic are known by
     * their order.
     *
     * @param offsets how far an input has been read, by partition
     */
    void requireOwnOffsets(Function<InputId, Map<Integer, Long>> offsets) {
        for (String topic : after.inputTopicIds().keySet()) {
            List<SettingValues> old = inputsOn(before, topic);
            List<SettingValues> now = inputsOn(after, topic);
            boolean shifted = IntStream.range(0, Math.min(old.size(), now.size()))
                    .filter(place -> !old.get(place).sameAs(now.get(place)))
                    .anyMatch(place ->
                            old.size() != now.size() || isAmong(now.get(place), old) || isAmong(old.get(place), now));
            Set<Map<Integer, Long>> places = IntStream.range(0, old.size())
                    .mapToObj(ordinal -> offsets.apply(new InputId(topic, ordinal)))
                    .collect(Collectors.toSet());
            boolean interchangeable = now.size() <= old.size()
                    && now.stream().allMatch(input -> isAmong(input, old))
                    && places.size() == 1
                    && !places.contains(Map.of());
            if (shifted && !interchangeable) {
                throw new Refusal("An input of the table " + table + " on the topic " + topic
                        + " could take over the offsets of another, and skip records."
                        + " List a new input after the others on its topic, and edit those at another start. To reorder or remove some, first let the job catch up with them as they were, or run "
                        + REBUILD + ".");
            }
        }
    }

    /** Inputs of one topic are known by their order, so one that moves would leave its changes to another source. */
    private void requireOwnChanges(String topic) {
        List<SettingValues> old = inputsOn(before, topic);
        List<SettingValues> now = inputsOn(after, topic);
        for (int place = 0; place < Math.min(old.size(), now.size()); place++) {
            String input = new InputId(topic, place).toString();
            boolean moved = !old.get(place).sameAs(now.get(place)) && isAmong(now.get(place), old);
            if (moved && !before.sources().of(input).equals(after.sources().of(input))) {
                throw new Refusal("An input of the table " + table + " on the topic " + topic + " would take over the"
                        + " changes of another source. Keep the inputs of one topic in their order: rank their sources"
                        + " with prefer, and stop one with an only_when that no record meets.");
            }
        }
    }

    /** Whether nothing has been written to the output from this state. A topic that was made anew counts as new. */
    public boolean isNew(String topic) {
        RecordedOutput old = before.outputs().get(topic);
        RecordedOutput now = after.outputs().get(topic);
        return old == null || now == null || !old.topicId().equals(now.topicId());
    }

    /** The input topics that were deleted and made anew, so that the saved offsets mean nothing in them. */
    public List<String> replacedInputs() {
        return after.inputTopicIds().entrySet().stream()
                .filter(now -> !before.inputTopicIds()
                        .getOrDefault(now.getKey(), now.getValue())
                        .equals(now.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The source fields that an input's {@code fields} named before the edit, by column. */
    public Map<String, List<String>> oldSourceFields(String input) {
        SettingValues old = Objects.requireNonNull(before.inputs().get(input));
        SettingValues now = after.inputs().get(input);
        // The text of formats 1 and 2 can be misread, so it is parsed only where the present value is another.
        SettingValues known = now != null && !old.changedIn(now).contains("fields") ? now : old;
        if (!known.isTyped()) {
            return OldSpelling.sourceFields(known.asText().getOrDefault("fields", ""));
        }
        return known.get("fields", FIELDS).orElseThrow().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, field -> field.getValue().from()));
    }

    /**
     * What to tell the user about inputs that are new, back or edited.
     *
     * @param returning the inputs that were parked, and go on where they were
     */
    List<String> notices(Set<InputId> returning) {
        List<String> notices = new ArrayList<>();
        after.inputs().forEach((input, settings) -> {
            SettingValues old = before.inputs().get(input);
            String subject = "The input " + input + " of the table " + table;
            if (returning.contains(InputId.parse(input))) {
                notices.add(subject + " is back, and goes on where it was.");
            } else if (old == null) {
                notices.add(subject + " is new, and is read from the start of its topic.");
            } else if (!old.sameAs(settings)) {
                notices.add(subject + " has new settings, which apply to the records read from now on: "
                        + String.join(", ", old.changedIn(settings))
                        + ". `retcon rebuild` applies them to the earlier ones too.");
            }
        });
        return notices;
    }

    private static List<SettingValues> inputsOn(RecordedTable table, String topic) {
        return IntStream.iterate(0, ordinal -> ordinal + 1)
                .mapToObj(ordinal -> table.inputs().get(new InputId(topic, ordinal).toString()))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    private static boolean isAmong(SettingValues input, List<SettingValues> others) {
        return others.stream().anyMatch(input::sameAs);
    }

    private static void requireSame(String topic, RecordedOutput old, RecordedOutput now) {
        String wayOut = " Use a new output: name another topic, and run `retcon repair JOB --write` to fill it.";
        if (!old.format().equals(now.format())) {
            throw new Refusal("The topic " + topic + " holds " + old.format() + ", and the table's outputs now ask for "
                    + now.format() + "." + wayOut);
        }
        if (old.keySchema() != 0 && old.keySchema() != now.keySchema()) {
            throw new Refusal("The keys of the topic " + topic + " start with the schema id " + old.keySchema()
                    + ", which the registry no longer gives their schema, so new rows would not replace the old ones."
                    + " Go back to the registry that has it." + wayOut.replace("Use", "Or use"));
        }
        if (old.partitions() != now.partitions()) {
            throw new Refusal("The topic " + topic + " had " + old.partitions() + " partitions and now has "
                    + now.partitions() + ", so a key's records would no longer stay in order." + wayOut);
        }
    }
}
