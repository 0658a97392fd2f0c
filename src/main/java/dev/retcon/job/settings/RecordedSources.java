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
 * How a table's inputs were grouped. Changes do not store their source, so this outlives the inputs themselves.
 *
 * @param byInput the source of every input that the table has had
 * @param order those sources, as they rank
 * @param waitZones of the inputs with {@code future: wait}, whose changes must still wait when a rebuild keeps them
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

    /** The edits that give stored changes another meaning. A new input or source has none, wherever it stands. */
    List<String> editsTo(RecordedSources after) {
        List<String> edits = new ArrayList<>();
        byInput.keySet().stream()
                .filter(input -> !of(input).equals(after.of(input)))
                .sorted()
                .forEach(input -> edits.add("the source of " + input));
        if (!orderAmong(after).equals(after.orderAmong(this))) {
            edits.add("the order of sources");
        }
        return edits;
    }

    private List<String> orderAmong(RecordedSources other) {
        return order.stream().filter(other.order::contains).toList();
    }
}
