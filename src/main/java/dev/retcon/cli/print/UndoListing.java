package dev.retcon.cli.print;

import dev.retcon.mend.undo.Choice;
import dev.retcon.mend.undo.Footprint;
import java.util.ArrayList;
import java.util.List;

/** What an undo would do, in words. */
public final class UndoListing {
    private UndoListing() {}

    public static String of(Choice choice, Footprint footprint) {
        List<String> lines = new ArrayList<>();
        lines.add("Undo " + choice.what() + ": " + Words.count(footprint.records(), "record")
                + (footprint.isIncomplete() ? " that can still be read." : "."));
        for (Footprint.Reached table : footprint.tables()) {
            int keys = table.keys().size();
            lines.add("  " + table.table().name() + ": "
                    + (keys > Footprint.MOST_KEYS
                            ? "over " + Words.count(Footprint.MOST_KEYS, "key")
                            : Words.count(keys, "key"))
                    + Words.examples(table.keys()) + (table.isSwept() ? ". The job will look at every key." : "."));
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
        return Escapes.lines(lines);
    }
}
