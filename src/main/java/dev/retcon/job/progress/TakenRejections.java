package dev.retcon.job.progress;

import dev.retcon.config.Job;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.output.OutputRecord;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The records of the rejected topic that a rebuild has read again and has not rejected. The commits topic holds one bit for
 * each offset, since a wrong job file can reject millions.
 */
public final class TakenRejections {
    private static final int BLOCK = 1 << 16;

    private final Job job;
    private final String prefix;
    private final Map<String, BitSet> blocks = new HashMap<>();
    private final Set<String> changed = new HashSet<>();

    public TakenRejections(Job job, Commits commits) {
        this.job = job;
        // A topic that is made anew uses its offsets again.
        prefix = CommitRecords.takenPrefix(
                new BrokerInputs(job).extent(job.rejectedTopic()).id());
        commits.all(prefix, byte[].class).forEach((key, bits) -> blocks.put(key, BitSet.valueOf(bits)));
    }

    public boolean has(int partition, long offset) {
        BitSet block = blocks.get(keyOf(partition, offset));
        return block != null && block.get((int) (offset % BLOCK));
    }

    /** A later rebuild may reject a record again that an earlier one took in. */
    public void set(int partition, long offset, boolean taken) {
        if (has(partition, offset) != taken) {
            String key = keyOf(partition, offset);
            blocks.computeIfAbsent(key, first -> new BitSet()).set((int) (offset % BLOCK), taken);
            changed.add(key);
        }
    }

    /** The records for the commits topic that store what has been set. */
    public List<OutputRecord> changes() {
        return blocks.entrySet().stream()
                .filter(block -> changed.contains(block.getKey()))
                .map(block ->
                        CommitRecords.of(job, block.getKey(), block.getValue().toByteArray()))
                .toList();
    }

    private String keyOf(int partition, long offset) {
        return prefix + partition + "/" + offset / BLOCK;
    }
}
