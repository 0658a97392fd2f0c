package dev.retcon.cli.status;

import dev.retcon.cli.print.Words;
import dev.retcon.cli.status.StatusSection.Entry;
import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.text.JsonText;
import dev.retcon.input.watch.FieldUse;
import dev.retcon.input.watch.Observations;
import dev.retcon.input.watch.SentFields;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.commits.Commits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The fields that feed no column. People get the newest few of each input, and scripts get all. */
final class FieldSection {
    private static final int MOST_SHOWN = 5;

    private FieldSection() {}

    static StatusSection of(Job job, Commits commits) {
        List<Entry> entries = new ArrayList<>();
        for (Table table : job.tables()) {
            Observations seen = new JobProgress(commits).observations(table);
            for (Input input : table.inputs()) {
                seen.fieldsOf(table, input)
                        .map(sent -> sent.unused(table, input))
                        .filter(unused -> !unused.isEmpty())
                        .ifPresent(unused -> entries.add(entry(table, input, unused)));
            }
        }
        return StatusSection.of("unused_fields", "Fields that feed no column", entries, entry -> entry)
                .unlessEmpty();
    }

    private static Entry entry(Table table, Input input, Map<String, FieldUse> unused) {
        boolean full = unused.size() == SentFields.MOST_UNNAMED;
        String newest = unused.entrySet().stream()
                .limit(MOST_SHOWN)
                .map(field -> JsonText.quote(field.getKey()) + " ("
                        + Words.count(field.getValue().count(), "value") + " since "
                        + field.getValue().firstTime() + ")")
                .collect(Collectors.joining(", "));
        List<Map<String, ?>> fields = new ArrayList<>();
        unused.forEach((name, field) ->
                fields.add(Map.of("name", name, "first", field.firstTime().toString(), "values", field.count())));
        return new Entry(
                input.topic() + " -> " + table.name() + ": " + newest
                        + (unused.size() > MOST_SHOWN
                                ? " and " + Words.number(unused.size() - MOST_SHOWN) + " more"
                                : "")
                        + (full ? ". The list is full, so exclude some to have new ones noticed" : ""),
                Map.of("topic", input.topic(), "table", table.name(), "fields", fields, "full", full));
    }
}
