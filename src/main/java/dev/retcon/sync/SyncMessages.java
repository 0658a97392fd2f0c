package dev.retcon.sync;

import dev.retcon.engine.model.Refusal;
import java.util.Collection;

/** What a sync says of a table, in the same words for each target. None of it quotes a value. */
public final class SyncMessages {
    private SyncMessages() {}

    public static Refusal notMadeBySync(String table) {
        return new Refusal("The table " + table + " exists, and `sync` did not create it, so it is left alone."
                + " Rename it, or name another --schema.");
    }

    public static Refusal ofAnotherJob(String table, String job) {
        return new Refusal("The table " + table + " belongs to the job " + job + ". Name another --schema.");
    }

    public static Refusal ofAnotherKey(String table, String key) {
        return new Refusal("The table " + table + " has the primary key (" + key + "), and the job file now"
                + " gives another. Drop or rename the table, and `sync` makes it anew.");
    }

    public static String newColumn(String table, String column) {
        return table + " gets the column " + column + ".";
    }

    /**
     * @param losesColumns whether the round would drop or retype a column
     * @throws NotReady in that case, because the rows are still those of the job file as it was
     */
    public static String undeclared(String topic, String table, Collection<String> columns, boolean losesColumns) {
        String finding = "Rows of " + topic + " have columns that the job file does not declare: "
                + String.join(", ", columns) + ".";
        if (losesColumns) {
            throw NotReady.outOfLine(finding);
        }
        return finding + " " + table + " gets them once it does.";
    }

    public static String setAside(String table, String column, String newName) {
        return "The column " + column + " has a new type. " + table + " keeps its earlier values in " + newName + ".";
    }

    public static String leftNull(String table, String column) {
        return "Some earlier values of " + column + " do not fit its type, and are null in " + table + ".";
    }
}
