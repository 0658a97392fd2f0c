package dev.retcon.simulation;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.output.OutputRecord;
import dev.retcon.reference.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a user can do to a job. The job gets on with its work only in {@link #restore} and {@link #settle}. */
public interface Product {
    /**
     * What the job has written since it was last asked.
     *
     * @param changes how many changes each table has read, where the product can tell
     */
    record Written(List<OutputRecord> records, Map<String, Integer> changes) {}

    /** The job's name, with which its outputs start. */
    String name();

    /** Stops the job, and gives its job file these tables. */
    void edit(Map<String, Settings> tables);

    void append(List<InputRecord> records);

    /** Lets a partition's records expire that lie before the offset. */
    void expire(String topic, int partition, long offset);

    /**
     * @param key the JSON object of its columns
     * @throws Refusal where the command refuses
     */
    void undo(Selection records, @Nullable String table, @Nullable String key);

    /** @param until a number, or an instant in ISO form; null unless the kind needs it */
    void erase(String table, String key, EraseRequest.Kind kind, @Nullable String until);

    /**
     * @param before a number, or an instant in ISO form
     * @param now in epoch milliseconds
     * @return when the order was given, which is later than {@code now} if the product has a clock of its own
     */
    long prune(String table, String before, long now);

    void repair();

    /** The records that a repair would write now, where the product can tell without a start of Flink. */
    Optional<List<OutputRecord>> corrections();

    /** @throws Refusal where the command refuses */
    void rebuild(String table);

    /** Lets the job read all, stops it after about this many keys of a sweep, and changes its parallelism. */
    void restore(int parallelism, int sweptKeys);

    /** @param now in epoch milliseconds */
    void setClock(long now);

    /** Runs the job until it has nothing left to do. */
    Written settle();

    /** A table's state with one character for each byte, where the product can tell. */
    Optional<String> storedBytes(String table);
}
