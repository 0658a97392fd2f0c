package dev.retcon.cli.print;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.mend.undo.Choice;
import dev.retcon.mend.undo.Footprint;
import dev.retcon.output.TimeText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What an undo or an erase would do, in words. */
public final class OrderListings {
    private static final int EXAMPLES = 5;

    private OrderListings() {}

    public static String undo(Choice choice, Footprint footprint) {
        List<String> lines = new ArrayList<>();
        lines.add("Undo " + choice.what() + ": " + Words.count(footprint.records(), "record")
                + (footprint.isIncomplete() ? " that can still be read." : "."));
        for (Footprint.Reached table : footprint.tables()) {
            int keys = table.keys().size();
            lines.add("  " + table.table().name() + ": "
                    + (keys > Footprint.MOST_KEYS
                            ? "over " + Words.count(Footprint.MOST_KEYS, "key")
                            : Words.count(keys, "key"))
                    + examples(table.keys()) + (table.isSwept() ? ". The job will look at every key." : "."));
            if (table.staying() > 0) {
                lines.add("    A prune has compacted " + Words.count(table.staying(), "change")
                        + " of these, which can no longer be undone.");
            }
        }
        if (footprint.isIncomplete()) {
            lines.add("Records that have expired or been compacted away are not counted here, but are taken back too.");
        }
        if (footprint.erases() > 0 || footprint.isIncomplete()) {
            lines.add("An erase cannot be undone"
                    + (footprint.erases() > 0
                            ? ", so " + Words.count(footprint.erases(), "erase") + " among them will stand."
                            : "."));
        }
        lines.addAll(choice.notes());
        return join(lines);
    }

    /** @param unknown those of the keys that the table has never had */
    public static String erase(Job job, Table table, Set<Key> keys, Set<Key> unknown, Moment until) {
        List<String> lines = new ArrayList<>();
        lines.add("Erase from " + table.name() + ", up to and including "
                + TimeText.of(table.timeType(), until.time()).text() + ": " + Words.count(keys.size(), "key")
                + examples(keys) + ".");
        if (!unknown.isEmpty()) {
            lines.add("Not in the table, so check the spelling: " + Words.count(unknown.size(), "key")
                    + examples(unknown) + ". The erase holds for records that are still to come.");
        }
        lines.add("An erase cannot be undone. Older values stay in these places:");
        table.inputs().stream()
                .map(Input::topic)
                .distinct()
                .forEach(topic -> lines.add("  " + topic + ", until its records expire"));
        for (Output output : table.outputs()) {
            lines.add("  " + output.topic()
                    + (output.style() == Output.Style.UPSERT
                            ? ", until it is compacted"
                            : ", until its records expire"));
        }
        lines.add("  " + job.rejectedTopic() + ", if a record was rejected, until its records expire");
        lines.add("  savepoints, backups, and copies that consumers have made");
        lines.add(
                "The keys themselves stay in the state and in " + job.ordersTopic() + ", so that they cannot return.");
        return join(lines);
    }

    public static String given(String id) {
        return "Gave the order " + id
                + ". A running job carries it out now, and a stopped one at its next run. `retcon status` says when it is done.";
    }

    private static String examples(Collection<Key> keys) {
        String some = keys.stream()
                .limit(EXAMPLES)
                .map(key -> key.json().substring(1, key.json().length() - 1))
                .collect(Collectors.joining("; "));
        return keys.isEmpty() ? "" : " (" + some + (keys.size() > EXAMPLES ? "; ..." : "") + ")";
    }

    private static String join(List<String> lines) {
        return lines.stream().map(Escapes::line).collect(Collectors.joining("\n"));
    }
}
