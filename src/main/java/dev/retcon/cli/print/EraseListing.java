package dev.retcon.cli.print;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.output.TimeText;
import dev.retcon.read.RowsAtStake;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an erase would do and where values would stay, in words. */
public final class EraseListing {
    private EraseListing() {}

    /** @param rows null for a user who may not read the outputs */
    public static String erase(EraseRequest request, @Nullable RowsAtStake rows) {
        Table table = request.table();
        String reach = request.until() == null
                ? "all that has arrived"
                : "up to and including "
                        + TimeText.of(table.timeType(), request.until().time()).text();
        List<String> lines = new ArrayList<>();
        lines.add("Erase from " + table.name() + ", " + reach + ": " + Words.keys(request.keys()) + ".");
        if (rows != null) {
            lines.add(Words.count(rows.current(), "current row") + " will go or change"
                    + (rows.later() == 0
                            ? "."
                            : ", and " + Words.number(rows.later()) + " more may lose inherited values."));
            if (!rows.unknown().isEmpty()) {
                lines.add("Not in the table, so check the spelling: " + Words.keys(rows.unknown())
                        + ". The erase holds for records that are still to come.");
            }
        }
        return Escapes.lines(lines);
    }

    /** @param barred those of the keys that are blocked, or kept out of extracts */
    public static String unblock(EraseRequest request, List<Key> barred) {
        int others = request.keys().size() - barred.size();
        return Escapes.line("Unblock in " + request.table().name() + ": " + Words.keys(barred) + "."
                + (others == 0 ? "" : " Not blocked, nor kept out of extracts: " + Words.count(others, "key") + "."));
    }

    public static String afterwards(EraseRequest.Kind kind) {
        return switch (kind) {
            case UNTIL ->
                "Later changes and extracts count. This is no retention: a key without a later change leaves the table.";
            case ALL ->
                "An extract's row will count only if its own time is later. Other later changes bring a key back, unless you add --block.";
            case BLOCK -> "The keys stay out whatever comes, until `retcon erase --unblock`.";
            case UNBLOCK -> "Later changes and extracts will count again. What was erased stays erased.";
        };
    }

    public static String siblings(List<String> names) {
        return Escapes.line("The same key is taken from the same topic by " + String.join(", ", names)
                + ". Name each with --table too, or leave them as they are with --only.");
    }

    /**
     * @param embedded whether the broker is Retcon's own
     * @param others the tables that are not erased and have read one of the topics, also if they have left the job file
     */
    public static String whereabouts(Job job, List<Table> tables, boolean embedded, Collection<String> others) {
        List<String> lines = new ArrayList<>();
        if (embedded) {
            lines.add(
                    "An erase cannot be undone. The values are purged from the embedded broker's topics and from the state by"
                            + " the end of `run --once`, or within a day under `run`. They stay in these places:");
        } else {
            lines.add(
                    "An erase cannot be undone. The values are purged from the state by the end of `run --once`, within a day"
                            + " under `run`, and within a week on a cluster. Retcon alters no topic of yours, so they stay in these places:");
            lines.addAll(topics(job, tables));
        }
        others.forEach(name -> lines.add("  the table " + name + ", and the input records that it counts"));
        lines.add("  a rejected record whose key cannot be read");
        lines.add("  loaded files, savepoints, backups, and copies that consumers have made");
        lines.add(
                "The keys themselves stay in the state, the outputs and " + job.ordersTopic()
                        + ", so that they cannot return. If a key is personal, such as an email address, hash it with apply: [hmac].");
        return Escapes.lines(lines);
    }

    private static List<String> topics(Job job, List<Table> tables) {
        List<String> lines = new ArrayList<>();
        tables.stream()
                .flatMap(table -> table.inputs().stream())
                .map(Input::topic)
                .distinct()
                .forEach(topic -> lines.add("  " + topic + ", until its records expire"));
        tables.stream()
                .flatMap(table -> table.outputs().stream())
                .forEach(output -> lines.add("  " + output.topic()
                        + (output.style() == Output.Style.UPSERT
                                ? ", until it is compacted"
                                : ", until its records expire")));
        lines.add("  " + job.rejectedTopic() + ", if a record was rejected, until its records expire");
        return lines;
    }
}
