package dev.retcon.mend.rebuild;

import java.util.Map;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.RuntimeContext;

/** What a rebuild counts for each table, in Flink's accumulators. */
enum Tally {
    STORED_KEYS,
    RECORDS,
    KEYS,
    KEPT,
    /** Values of kept changes whose column is gone. */
    DROPPED,
    /** Messages that give a key for which they were stored. */
    SAME_KEY,
    /** Messages that give only other keys than those for which they were stored. */
    OTHER_KEY,
    /** Untraced changes that no order or erase covers. */
    RETURNING,
    ERASED_KEYS,
    /** Records that the job had taken in, and that cannot be decoded any more. */
    LOST_SCHEMAS,
    OLD_REJECTIONS,
    NEW_REJECTIONS;

    void add(RuntimeContext context, String table, long count) {
        Accumulator<Long, Long> counter = context.getAccumulator(nameFor(table));
        if (counter == null) {
            context.addAccumulator(nameFor(table), new LongCounter(count));
        } else {
            counter.add(count);
        }
    }

    long in(Map<String, Object> accumulators, String table) {
        return accumulators.get(nameFor(table)) instanceof Long count ? count : 0;
    }

    private String nameFor(String table) {
        return table + " " + this;
    }
}
