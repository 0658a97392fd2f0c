package dev.retcon.job.settings;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.retcon.config.Input;
import dev.retcon.engine.model.InputId;
import dev.retcon.job.settings.Need.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How a table's inputs differ from those that its stored changes were read by. */
final class InputEdits {
    private static final TypeReference<Map<String, Input.Field>> FIELDS = new TypeReference<>() {};

    private final String table;
    private final RecordedTable before;
    private final RecordedTable after;

    InputEdits(String table, RecordedTable before, RecordedTable after) {
        this.table = table;
        this.before = before;
        this.after = after;
    }

    /** Under another secret, each hashed value would open a version, and each hashed key would be a new one. */
    List<Need> ofSecrets() {
        List<Need> needs = new ArrayList<>();
        after.inputs().forEach((input, settings) -> {
            SettingValues old = before.inputs().getOrDefault(input, settings);
            if (old.has("hmac_key")
                    && settings.has("hmac_key")
                    && old.changedIn(settings).contains("hmac_key")) {
                needs.add(Step.NEW_TABLE.because("The hmac_key of the input " + input + " of the table " + table
                        + " is not the one that its state was hashed with. Give it the earlier secret, or build a"
                        + " new table under another name."));
            }
        });
        return needs;
    }

    /** Inputs of one topic are known by their order, so one that moves would leave its changes to another source. */
    List<Need> ofStoredChanges() {
        List<Need> needs = new ArrayList<>();
        for (String topic : after.inputTopicIds().keySet()) {
            List<SettingValues> old = inputsOn(before, topic);
            List<SettingValues> now = inputsOn(after, topic);
            for (int place = 0; place < Math.min(old.size(), now.size()); place++) {
                String input = new InputId(topic, place).toString();
                boolean moved = !old.get(place).sameAs(now.get(place)) && isAmong(now.get(place), old);
                if (moved && !before.sources().of(input).equals(after.sources().of(input))) {
                    needs.add(Step.NEW_TABLE.because(
                            "An input of the table " + table + " on the topic " + topic + " would take over the"
                                    + " changes of another source. Keep the inputs of one topic in their order: rank their sources"
                                    + " with prefer, and stop one with an only_when that no record meets."));
                    break;
                }
            }
        }
        return needs;
    }

    /**
     * For the same reason, an input that moves could take over the offsets of another.
     *
     * @param offsets how far an input has been read, by partition
     */
    List<Need> ofOffsets(Function<InputId, Map<Integer, Long>> offsets) {
        List<Need> needs = new ArrayList<>();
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
                needs.add(Step.REBUILD.because("An input of the table " + table + " on the topic " + topic
                        + " could take over the offsets of another, and skip records."
                        + " List a new input after the others on its topic, and edit those at another start. To reorder or remove some, first let the job catch up with them as they were, or run "
                        + SettingsEdit.REBUILD + "."));
            }
        }
        return needs;
    }

    /** The input topics that were deleted and made anew, so that the saved offsets mean nothing in them. */
    List<String> replacedTopics() {
        return after.inputTopicIds().entrySet().stream()
                .filter(now -> !before.inputTopicIds()
                        .getOrDefault(now.getKey(), now.getValue())
                        .equals(now.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The source fields that an input's {@code fields} named before the edit, by column. */
    Map<String, List<String>> oldSourceFields(String input) {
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
}
