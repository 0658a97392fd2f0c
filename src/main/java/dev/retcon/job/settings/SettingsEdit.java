package dev.retcon.job.settings;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.retcon.config.Output;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.settings.Need.Step;
import dev.retcon.job.settings.RecordedTable.RecordedOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** How a table's settings differ from those that its outputs were written under, and what follows from that. */
public final class SettingsEdit {
    static final String REBUILD = "`retcon rebuild JOB --write`";
    static final String REPAIR = "`retcon repair JOB --write`";

    /** What the outputs' Kafka keys are made of. */
    private static final Set<String> IN_KEYS = Set.of("key", "time_type", "names.valid_from");

    private static final TypeReference<List<String>> NAMES = new TypeReference<>() {};

    private final String table;
    private final RecordedTable before;
    private final RecordedTable after;
    private final ColumnEdits columns;
    private final InputEdits inputs;

    /** @param after what {@link TableSettings} records of the present job file */
    public SettingsEdit(String table, RecordedTable before, RecordedTable after) {
        this.table = table;
        this.before = before;
        this.after = after;
        columns = new ColumnEdits(before, after);
        inputs = new InputEdits(table, before, after);
    }

    /** The greatest step that any part of the edit needs, with the reasons for that step. */
    public Need need(TablePast past) {
        return Need.greatest(Stream.of(
                        beyondRebuild(),
                        ofPrunedSources(past::isPruned),
                        beyondRepair(),
                        inputs.ofOffsets(past::offsets),
                        beyondRestart(past),
                        ofRestart(past))
                .flatMap(List::stream)
                .toList());
    }

    /** Refuses what not even a rebuild can follow: the records in the outputs would have other keys, or another form. */
    public void requireSameKeys() {
        Need.greatest(beyondRebuild()).requireAtMost(Step.REBUILD);
    }

    /** Refuses what no repair can follow. */
    public void requireAllowed() {
        requireSameKeys();
        Need.greatest(beyondRepair()).requireAtMost(Step.REPAIR);
    }

    /** Refuses to regroup the changes of a pruned table, which neither a repair nor a rebuild can follow. */
    public void requirePrunedSourcesKept(BooleanSupplier isPruned) {
        Need.greatest(ofPrunedSources(isPruned)).requireAtMost(Step.REBUILD);
    }

    /** The edits under which the stored changes give other rows, or give them to another topic. Each is a few words. */
    public List<String> reshaping() {
        List<String> edits = before.repairable().changedIn(after.repairable());
        edits.addAll(before.sources().editsTo(after.sources()));
        newColumns().forEach(column -> edits.add("the new column " + column));
        newOutputs().forEach(topic -> edits.add("the new output " + topic));
        return edits;
    }

    private List<RecordedTable.Column> newColumns() {
        return after.columns().stream()
                .filter(column -> !before.types().containsKey(column.name()))
                .toList();
    }

    public boolean changesValidTo() {
        return before.repairable().changedIn(after.repairable()).contains("valid_to");
    }

    /**
     * The refusal to change {@code valid_to} in a table with imported rows. That setting decided whether the end of such a
     * row was stored as a delete or as the row again, so the stored ends would now mean something else.
     */
    public Refusal importedEnds() {
        return new Refusal(importedEndsReason());
    }

    /** Whether nothing has been written to the output from this state. A topic that was made anew counts as new. */
    public boolean isNew(String topic) {
        RecordedOutput now = after.outputs().get(topic);
        return now == null || !before.writesTo(topic, now.topicId());
    }

    /** The input topics that were deleted and made anew, so that the saved offsets mean nothing in them. */
    public List<String> replacedInputs() {
        return inputs.replacedTopics();
    }

    /** The source fields that an input's {@code fields} named before the edit, by column. */
    public Map<String, List<String>> oldSourceFields(String input) {
        return inputs.oldSourceFields(input);
    }

    /** A hint for each new column whose values had been arriving, and were dropped because it was not declared. */
    List<String> unfilledColumns(TablePast past) {
        List<String> added =
                newColumns().stream().map(RecordedTable.Column::name).toList();
        Set<String> arrived = added.isEmpty() ? Set.of() : past.columnsInReadRecords();
        return added.stream()
                .filter(arrived::contains)
                .map(column ->
                        "The new column " + column + " of the table " + table + " is null in the versions so far,"
                                + " though earlier records had its field. " + REBUILD + " would fill it.")
                .toList();
    }

    InputEdits inputs() {
        return inputs;
    }

    private List<String> newOutputs() {
        return after.outputs().keySet().stream().filter(this::isNew).sorted().toList();
    }

    private List<Need> beyondRebuild() {
        List<Need> needs = new ArrayList<>();
        List<String> settings = before.fixed().changedIn(after.fixed());
        settings.retainAll(IN_KEYS);
        for (String column : after.fixed().get("key", NAMES).orElseThrow()) {
            columns.retyped(column).ifPresent(edit -> settings.add("the key's columns (" + edit + ")"));
        }
        if (!settings.isEmpty()) {
            needs.add(
                    Step.NEW_TABLE.because(
                            "The table " + table + " has been written, so these settings cannot change: "
                                    + String.join(", ", settings)
                                    + ". Its records would get other Kafka keys. Undo the edit, or build a new table under another name."));
        }
        needs.addAll(inputs.ofSecrets());
        needs.addAll(inputs.ofStoredChanges());
        after.outputs().forEach((topic, output) -> {
            if (!isNew(topic)) {
                misfit(topic, Objects.requireNonNull(before.outputs().get(topic)), output)
                        .ifPresent(reason -> needs.add(Step.NEW_OUTPUT.because(reason)));
            }
        });
        return needs;
    }

    /** Says why a topic cannot go on as this output, if it cannot. */
    private Optional<String> misfit(String topic, RecordedOutput old, RecordedOutput now) {
        String wayOut = " a new output: name another topic, which the next start fills.";
        if (!old.format().equals(now.format())) {
            return Optional.of("The topic " + topic + " holds " + old.format()
                    + ", and the table's outputs now ask for " + now.format() + ". Use" + wayOut);
        }
        if (old.keySchema() != 0 && old.keySchema() != now.keySchema()) {
            return Optional.of("The keys of the topic " + topic + " start with the schema id " + old.keySchema()
                    + ", which the registry no longer gives their schema, so new rows would not replace the old ones."
                    + " Go back to the registry that has it. Or use" + wayOut);
        }
        if (old.partitions() != now.partitions()) {
            return Optional.of("The topic " + topic + " had " + old.partitions() + " partitions and now has "
                    + now.partitions() + ", so a key's records would no longer stay in order. Use" + wayOut);
        }
        boolean typedLog =
                now.format().style() == Output.Style.RETRACT && now.format().schema() != Output.Schema.NONE;
        if (typedLog && columns.retypesAny()) {
            return Optional.of("The log " + topic
                    + " cannot take its rows back under a schema with other types, as these edits need: "
                    + String.join("; ", columns.beyondAdding())
                    + ". Name another topic for that output, and run " + REBUILD + ".");
        }
        return Optional.empty();
    }

    /** A prune keeps only the last write of each field in each source, which is too little for other sources. */
    private List<Need> ofPrunedSources(BooleanSupplier isPruned) {
        List<String> regrouped = before.sources().regroupedIn(after.sources());
        return regrouped.isEmpty() || !isPruned.getAsBoolean()
                ? List.of()
                : List.of(
                        Step.NEW_TABLE.because(
                                "The table " + table + " has been pruned, so the source of these inputs"
                                        + " cannot change: " + String.join(", ", regrouped)
                                        + ". What is left before its horizon holds only"
                                        + " for the sources as they were. Undo the edit, or build a new table under another name."));
    }

    private List<Need> beyondRepair() {
        List<Need> needs = new ArrayList<>();
        List<String> settings = before.fixed().changedIn(after.fixed());
        if (!columns.beyondAdding().isEmpty()) {
            settings.add("columns (" + String.join("; ", columns.beyondAdding()) + ")");
        }
        if (!settings.isEmpty()) {
            needs.add(Step.REBUILD.because("The table " + table
                    + " has state, so these settings cannot change without a rebuild: " + String.join(", ", settings)
                    + ". Run " + REBUILD + " and start again, or undo the edit."));
        }
        if (changesValidTo() && before.inputs().values().stream().anyMatch(input -> input.has("until"))) {
            needs.add(Step.REBUILD.because(importedEndsReason()));
        }
        return needs;
    }

    private List<Need> beyondRestart(TablePast past) {
        List<Need> needs = new ArrayList<>();
        for (String topic : newOutputs()) {
            if (past.hasHadRecords(topic)) {
                needs.add(Step.REPAIR.because("The topic " + topic + " has had records, and the table " + table
                        + " has not kept it up to date. Run " + REPAIR + " to bring it in line, and start again. Or"
                        + " name a new topic for this output."));
            }
        }
        if (changesValidTo() && past.mayHaveImported(before)) {
            needs.add(Step.REPAIR.because("An earlier input of the table " + table + " may have imported rows with"
                    + " until, and then valid_to cannot change. Run " + REPAIR + ", which looks for such rows and"
                    + " applies the edit if there are none. Or undo the edit."));
        }
        return needs;
    }

    private List<Need> ofRestart(TablePast past) {
        List<String> reasons = new ArrayList<>();
        if (!reshaping().isEmpty()) {
            reasons.add("The next start applies these edits to the rows of the table " + table + ": "
                    + String.join(", ", reshaping()) + ".");
        }
        reasons.addAll(unfilledColumns(past));
        reasons.addAll(inputs.notices(Set.of()));
        before.inputs().keySet().stream()
                .filter(input -> !after.inputs().containsKey(input))
                .forEach(input ->
                        reasons.add("The input " + input + " leaves the table " + table + ", and its changes stay."));
        before.outputs().keySet().stream()
                .filter(topic -> !after.outputs().containsKey(topic))
                .forEach(topic ->
                        reasons.add("The output " + topic + " of the table " + table + " is no longer written."));
        return reasons.stream().map(Step.RESTART::because).toList();
    }

    private String importedEndsReason() {
        return "The table " + table + " has rows that were imported with until, so valid_to cannot change: their"
                + " ends would mean something else. Undo the edit, or run " + REBUILD
                + " while the input still holds them.";
    }
}
