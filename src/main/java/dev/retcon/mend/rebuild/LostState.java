package dev.retcon.mend.rebuild;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingValues;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.job.settings.SettingsSince;
import dev.retcon.kafka.client.TopicHistory;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.rebuild.steps.Losses;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A table that has outputs and no state. Nothing can be kept, and nothing tells what was erased.
 *
 * @param before the settings that the commits topic knows, or else the present ones
 */
record LostState(Job job, Table table, RecordedTable before, RecordedTable now, Commits commits) {
    static boolean hasOutput(Job job, Table table) {
        return table.outputs().stream().anyMatch(output -> TopicHistory.hasHadRecords(job.kafka(), output.topic()));
    }

    /** Refuses unless the inputs give all that the table had, and no more. */
    void requireWhole(Losses losses) {
        boolean edited = now.inputs().entrySet().stream().anyMatch(input -> !before.inputs()
                .getOrDefault(input.getKey(), input.getValue())
                .sameAs(input.getValue()));
        if (edited && mayHaveTakenBack()) {
            throw new Refusal("The state of the table " + table.name() + " is lost and its inputs have been edited, so"
                    + " nothing tells whether an erase would miss its key. Rebuild with the settings as they were, and then"
                    + " once more with the edit.");
        }
        List<String> risks = new ArrayList<>();
        List<String> remedies = new ArrayList<>();
        List<String> missing = missing();
        if (!missing.isEmpty()) {
            risks.add("Part of its input is lost too: " + String.join("; ", missing)
                    + ". The versions that came from there would be taken out of the outputs.");
            remedies.add(" To keep the old rows, first import them with `until`.");
        }
        if (earlierSettings().findAny().isPresent() && mayHaveTakenBack()) {
            risks.add("Some of its records were read under other settings, so an erased person could return.");
            remedies.add(" Before that, give each erase again with `retcon erase`, and each `undo --key`, with the keys"
                    + " and times as this job file reads them.");
        }
        if (!risks.isEmpty()) {
            losses.note(
                    "The state of the table " + table.name() + " is lost. " + String.join(" ", risks),
                    " Name a savepoint with --from, if there is one.",
                    String.join("", remedies));
        }
    }

    private Stream<SettingValues> earlierSettings() {
        return table.inputs().stream().flatMap(input -> SettingsSince.otherThanNow(commits, table, input).stream());
    }

    private boolean mayHaveTakenBack() {
        OrderHistory orders = OrderLog.read(job);
        return orders.all(Erase.class).stream().anyMatch(erase -> erase.table().equals(table.name()))
                || orders.undos().stream()
                        .anyMatch(undo -> undo.onlyKey() != null && undo.concerns(table.name(), table.rules()))
                || Stream.concat(before.inputs().values().stream(), earlierSettings())
                        .anyMatch(input -> input.has("erase_when") || input.is("format", Input.Format.HUBSPOT));
    }

    private List<String> missing() {
        List<String> missing = new ArrayList<>();
        for (String topic : new TreeSet<>(now.inputTopicIds().keySet())) {
            TopicReader.starts(job.kafka(), topic).forEach((partition, start) -> {
                if (start > 0) {
                    missing.add("offsets 0 to " + (start - 1) + " of partition " + partition.partition() + " of "
                            + topic + " have expired");
                }
            });
            if (!"".equals(now.inputTopicIds().get(topic)) && TopicHistory.mayBeCompacted(job.kafka(), topic)) {
                missing.add("records of " + topic + " may have been compacted away");
            }
        }
        new SettingsEdit(table.name(), before, now)
                .replacedInputs()
                .forEach(topic -> missing.add("the topic " + topic + " was deleted"));
        before.sources().byInput().keySet().stream()
                .filter(input -> !now.inputs().containsKey(input))
                .forEach(input -> missing.add("the input " + input + " has left the job file"));
        return missing;
    }
}
