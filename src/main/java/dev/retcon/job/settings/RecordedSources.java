package dev.retcon.job.settings;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import dev.retcon.kafka.commits.Commits;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which source each input of a table belongs to. A stored change names its input and not its source, so this record is
 * kept for an input even after it has left the job file.
 *
 * @param byInput the source of every input that the table has had
 * @param order those sources, highest rank first
 * @param waitZones the time zone of each input with {@code future: wait}, which tells when its stored changes are due
 */
public record RecordedSources(Map<String, String> byInput, List<String> order, Map<String, String> waitZones) {
    static RecordedSources of(Rules rules) {
        Sources sources = rules.sources();
        Map<String, String> zones = new HashMap<>();
        rules.waits()
                .forEach(
                        (input, wait) -> zones.put(input.toString(), wait.zone().getId()));
        Map<String, String> byInput = new HashMap<>();
        sources.byInput().forEach((input, source) -> byInput.put(input.toString(), source));
        return new RecordedSources(
                byInput, sources.names().stream().filter(byInput::containsValue).toList(), zones);
    }

    /** The job, with each table knowing the sources of the inputs that have left the job file. */
    public static Job withFormerInputs(Job job, Commits commits) {
        return job.withTables(table -> RecordedTable.in(commits, table)
                .map(written -> written.sources().complete(table))
                .orElse(table));
    }

    /** The table, knowing the sources of the inputs that it no longer has. */
    public Table complete(Table table) {
        Map<InputId, String> former = new HashMap<>();
        byInput.forEach((input, source) -> former.put(InputId.parse(input), source));
        Map<InputId, Rules.Wait> waits = new HashMap<>();
        waitZones.forEach(
                (input, zone) -> waits.put(InputId.parse(input), new Rules.Wait(table.timeType(), ZoneId.of(zone))));
        table.inputs().forEach(input -> waits.remove(input.id()));
        waits.putAll(table.rules().waits());
        return table.withRules(table.rules().with(table.rules().sources().withFormer(former), waits));
    }

    String of(String input) {
        return byInput.getOrDefault(input, Sources.UNNAMED);
    }

    /** The edits that give stored changes another meaning. A new input or source has no stored changes, so it is none. */
    List<String> editsTo(RecordedSources after) {
        List<String> edits = new ArrayList<>();
        regroupedIn(after).forEach(input -> edits.add("the source of " + input));
        if (!orderAmong(after).equals(after.orderAmong(this))) {
            edits.add("the order of sources");
        }
        return edits;
    }

    /** The inputs that have another source there. */
    List<String> regroupedIn(RecordedSources after) {
        return byInput.keySet().stream()
                .filter(input -> !of(input).equals(after.of(input)))
                .sorted()
                .toList();
    }

    private List<String> orderAmong(RecordedSources other) {
        return order.stream().filter(other.order::contains).toList();
    }
}
