package dev.retcon.engine;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import java.util.List;

/**
 * One turn of work on one key.
 *
 * @param changes those that are new to the key, in the order of their arrival
 * @param rechecks whether to read all its stored changes, and take out those that an undo covers. Such a visit brings none
 * @param order the id of the erase that has brought the changes; empty for those of records
 */
public record Visit(String table, Key key, List<Change> changes, boolean rechecks, String order) {
    static Visit rechecking(String table, Key key) {
        return new Visit(table, key, List.of(), true, "");
    }

    public static Visit of(String table, Key key, List<Change> changes) {
        return new Visit(table, key, changes, false, "");
    }
}
