package dev.retcon.cli.print;

import dev.retcon.config.Table;
import dev.retcon.mend.prune.EndedVersions;
import dev.retcon.output.TimeText;
import org.jspecify.annotations.Nullable;

/** What a prune would do, in words. */
public final class PruneListing {
    private PruneListing() {}

    /** @param ended null for a table that writes no history */
    public static String of(Table table, long horizon, @Nullable EndedVersions ended, boolean embedded) {
        String what = ended == null
                ? "it writes no history, so only its state shrinks."
                : Words.count(ended.versions(), "version") + " of " + Words.count(ended.keys(), "key")
                        + " will go, and " + Words.number(ended.staying()) + " will stay.";
        return String.join(
                "\n",
                "Prune " + table.name() + " to "
                        + TimeText.of(table.timeType(), horizon).text() + ": " + what,
                "The current rows do not change, and neither does a version that spans that time.",
                "A prune cannot be undone, and the changes up to that time can then no longer be undone either.",
                "Earlier reports about the time before it can then no longer be reproduced, also not with --known-at or from an audit table.",
                embedded
                        ? "The next run also purges the pruned values from the embedded broker."
                        : "The pruned values stay in the input and retract topics until their records expire.");
    }
}
